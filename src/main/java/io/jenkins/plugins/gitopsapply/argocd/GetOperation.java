package io.jenkins.plugins.gitopsapply.argocd;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKinds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectLookup;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.kube.LabelSelector;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads objects of one kind. With neither names nor a selector, it reads all.
 *
 * @param export whether to give manifests that can be applied, in place of spec and status
 */
public record GetOperation(
        ArgoCdConnection connection,
        String kind,
        List<String> names,
        @Nullable String selector,
        boolean export) implements Operation {
    public GetOperation {
        names = List.copyOf(names);
        if (names.stream().anyMatch(String::isBlank) || (selector != null && selector.isBlank())) {
            throw Failure.invalid(
                    argument("name") + " or " + argument("selector") + " is blank.",
                    "Check where its value comes from.");
        }
        if (!names.isEmpty() && selector != null) {
            throw Failure.invalid(
                    argument("name") + " cannot be used with " + argument("selector") + ".", "Remove one of them.");
        }
    }

    @Override
    public List<String> secrets() {
        return connection.secrets();
    }

    @Override
    public Set<String> locks(RunContext context) {
        return Set.of();
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        ObjectKind wanted = ObjectKinds.named(kind);
        var query = new ObjectQuery(names, new LabelSelector(requireNonNullElse(selector, "")));
        PlanningContext planning = PlanningContext.start(
                new ArgoCdClient(connection, context),
                new ApplyOptions(Set.of(), DeployOptions.NONE, List.of(), null),
                new Problems());
        List<JsonNode> found = new ObjectLookup(wanted, query, planning).find(export);
        if (export) {
            found.forEach(manifest -> warnOfMasks(manifest, context));
        }
        return PreparedPlan.ofFindings(planning.server().url(), found);
    }

    /** An apply refuses the mask, but kubectl would write it over the secret. */
    private static void warnOfMasks(JsonNode manifest, RunContext context) {
        String paths = Json.scalars(manifest).entrySet().stream()
                .filter(scalar -> scalar.getValue().asText().contains(Secrets.MASK))
                .map(scalar -> Document.dotted(scalar.getKey()))
                .collect(joining(", "));
        if (!paths.isEmpty()) {
            context.log()
                    .warn("The export of " + Json.text(manifest, "/kind") + " \""
                            + Json.text(manifest, "/metadata/name") + "\" has " + Secrets.MASK + " in " + paths
                            + ". Put a secret variable or the real value there before you apply it.");
        }
    }
}
