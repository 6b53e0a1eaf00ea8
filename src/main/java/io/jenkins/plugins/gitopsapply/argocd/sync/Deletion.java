package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationConditions;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.ArrayList;
import java.util.List;

/** Waits until an object is gone. Argo CD answers a delete long before that. */
public record Deletion(Subject subject, Route route) implements Watch {
    @Override
    public Seen look(Client client) {
        JsonNode live = client.findAgain("read " + subject, route);
        if (!Metadata.terminating(live)) {
            String summary = live.isMissingNode() ? "is gone" : "was deleted, but something has created it again";
            Progress.State state = live.isMissingNode() ? Progress.State.READY : Progress.State.FAILED;
            return new Seen(
                    this,
                    new Progress(
                            subject,
                            state,
                            summary,
                            List.of(),
                            live.isMissingNode()
                                    ? ""
                                    : "Remove it from the ApplicationSet or parent application that makes it.",
                            null));
        }
        var details = new ArrayList<>(ApplicationConditions.messages(live, "DeletionError"));
        Json.items(live.at("/status/resources"))
                .limit(20)
                .forEach(resource -> details.add("It manages " + ApplicationState.name(resource)));
        String summary =
                "is still being deleted, held by " + String.join(", ", Json.strings(live.at("/metadata/finalizers")));
        return new Seen(
                this,
                new Progress(
                        subject,
                        Progress.State.WAITING,
                        summary,
                        details,
                        "Look for a resource with a finalizer that nothing removes.",
                        null));
    }
}
