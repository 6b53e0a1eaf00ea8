package io.jenkins.plugins.gitopsapply.flux.wait;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.PollResult;
import java.util.List;
import java.util.stream.Stream;

/** An object that was deleted, but goes only when all that it holds has gone. */
public record RemovalWait(Subject subject, ApiResource resource) {
    public static PollResult look(JsonNode pending, Kubernetes kubernetes) {
        return new PollResult(
                pending,
                Json.items(pending)
                        .map(each -> Json.convert(each, RemovalWait.class).progress(kubernetes))
                        .toList());
    }

    private Progress progress(Kubernetes kubernetes) {
        String remedy = "Remove the finalizers of other controllers that hold it up.";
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
