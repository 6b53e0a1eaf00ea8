package io.jenkins.plugins.gitopsapply.flux.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** An object that was deleted, but goes only when all that it holds has gone. */
@JsonTypeName("flux-removal")
@Restricted(NoExternalUse.class)
public record RemovalWait(Subject subject, ApiResource resource) implements WaitCondition {
    @Override
    public List<Subject> subjects() {
        return List.of(subject);
    }

    @Override
    public PollResult poll(PollContext context) {
        return new PollResult(this, progress(context.client(Kubernetes.class)));
    }

    private Progress progress(Kubernetes kubernetes) {
        String remedy = "Remove the finalizers of other controllers that block its deletion.";
        return kubernetes
                .get(resource, subject.name())
                .map(object -> new Progress(
                        subject, Progress.State.WAITING, "is still being deleted", reasons(object), remedy, null))
                .orElseGet(() -> new Progress(subject, Progress.State.READY, "is gone", List.of(), remedy, null));
    }

    private static List<String> reasons(JsonNode object) {
        return Stream.of(
                        "Terminating",
                        "NamespaceContentRemaining",
                        "NamespaceFinalizersRemaining",
                        "NamespaceDeletionDiscoveryFailure")
                .filter(type -> Conditions.holds(object, type))
                .map(type -> Json.text(Conditions.named(object, type), "/message"))
                .toList();
    }
}
