package io.jenkins.plugins.gitopsapply.argocd;

import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.ManifestInput;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.BackgroundTask;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * All checks of manifests that need no server.
 *
 * @param swagger a copy of a server's /swagger.json; null for the built-in types
 */
@Restricted(NoExternalUse.class)
public record ManifestValidation(
        ManifestInput input,
        ApplyOptions settings,
        @Nullable InputText swagger) {
    /** Returns how many objects the input declares, and throws if anything is wrong. Warnings go to the log. */
    public int run(RunContext context) {
        input.variables().secret().values().forEach(context.secrets()::add);
        var problems = new Problems();
        PlanningContext planning = swagger == null
                ? PlanningContext.offline(context, Schema.builtIn(), Schema.BUILT_IN_VERSION, settings, problems)
                : PlanningContext.offline(context, Schema.of(swagger), "", settings, problems);
        Map<ObjectKind, List<Document>> objects;
        try (var reading = new BackgroundTask<>(
                context.deadline(),
                "the input was still being read",
                () -> new ManifestLoader(input, null).read(problems))) {
            objects = ManifestLoader.check(reading.result(), planning);
        }
        problems.throwIfAny();
        objects.forEach((kind, documents) -> kind.checkOffline(documents, planning));
        problems.throwIfAny();
        StrictMode.refusal(List.of(), planning).ifPresent(refusal -> {
            throw refusal;
        });
        return objects.values().stream().mapToInt(List::size).sum();
    }
}
