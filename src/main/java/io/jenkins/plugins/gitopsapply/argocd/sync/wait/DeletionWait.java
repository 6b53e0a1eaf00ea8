package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationConditions;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollInterval;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.util.ArrayList;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Waits until an object is gone. Argo CD answers a delete long before that. */
@JsonTypeName("deletion")
@Restricted(NoExternalUse.class)
public record DeletionWait(Subject subject, ApiRoute route) implements ArgoCdCondition {
    private static final int MOST_NAMED = 20;

    @Override
    public PollResult poll(ArgoCdClient client) {
        JsonNode live = client.findAgain("read " + subject, route);
        if (!Metadata.terminating(live)) {
            String summary = live.isMissingNode() ? "is gone" : "was deleted, but something has created it again";
            Progress.State state = live.isMissingNode() ? Progress.State.READY : Progress.State.FAILED;
            return new PollResult(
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
        List<String> unconfirmed = Json.items(live.at("/status/resources"))
                .filter(resource ->
                        resource.path("requiresDeletionConfirmation").asBoolean())
                .limit(MOST_NAMED)
                .map(resource -> ApplicationState.name(resource) + " has Delete=confirm")
                .toList();
        if (!unconfirmed.isEmpty() && !confirmed(live)) {
            return waiting(
                    "is waiting for someone to confirm its deletion",
                    unconfirmed,
                    "Confirm it in Argo CD, or with \"argocd app confirm-deletion\".",
                    PollInterval.FOR_PERSON);
        }
        var details = new ArrayList<>(ApplicationConditions.messages(live, "DeletionError"));
        Json.items(live.at("/status/resources"))
                .limit(MOST_NAMED)
                .forEach(resource -> details.add("It manages " + ApplicationState.name(resource)));
        String summary =
                "is still being deleted, held by " + String.join(", ", Json.strings(live.at("/metadata/finalizers")));
        return waiting(
                summary,
                details,
                "Look for a resource with a finalizer that nothing removes.",
                PollInterval.FOR_CONTROLLER);
    }

    /** An approval from before the deletion does not count. Argo CD writes both times in UTC, so they sort as text. */
    private static boolean confirmed(JsonNode live) {
        String approved = live.at("/metadata/annotations")
                .path("argocd.argoproj.io/deletion-approved")
                .asText();
        return approved.compareTo(Json.text(live, "/metadata/deletionTimestamp")) >= 0;
    }

    private PollResult waiting(String summary, List<String> details, String remedy, PollInterval interval) {
        return new PollResult(
                this, List.of(new Progress(subject, Progress.State.WAITING, summary, details, remedy, null)), interval);
    }
}
