package io.jenkins.plugins.gitopsapply.argocd.action;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs an action on one resource, at most once. */
record ActionCall(ActionTarget target, ActionRequest request, ArgoCdClient client) {
    /** How long Argo CD gets to record an action whose answer was lost. */
    private static final Duration RECORD_TIME = Duration.ofSeconds(3);

    private static final Duration PAUSE = Duration.ofMillis(500);

    void run() {
        Set<String> earlier = recordedRuns();
        try {
            send();
        } catch (Failure e) {
            if (e instanceof ApiError error && error.denied()) {
                throw denied(error);
            }
            if (!e.isTransient()) {
                throw e;
            }
            // Argo CD has no way to make a repeated request harmless: a second resume would skip the next pause too.
            if (!isRecordedSoon(earlier)) {
                throw new TransientFailure(
                                e.explanation().cause(),
                                "The action may have run, so it was not sent again. Check " + target.subject()
                                        + " before you run it again.")
                        .causedBy(e);
            }
            client.context().log().event("The answer was lost, but Argo CD's events show that the action ran.");
        }
    }

    private void send() {
        String application = target.application().subject().name();
        ObjectNode body = Json.object().put("name", application).put("action", request.action());
        target.route().query().forEach(body::put);
        ArrayNode parameters = body.putArray("resourceActionParameters");
        request.parameters()
                .forEach((name, value) ->
                        parameters.addObject().put("name", name).put("value", value));
        client.send(
                "run " + request.action() + " on " + target.subject(),
                "POST",
                ApiRoute.to("applications", application, "resource", "actions", "v2"),
                body);
    }

    private boolean isRecordedSoon(Set<String> earlier) {
        Deadline limit = Deadline.after(RECORD_TIME);
        while (earlier.containsAll(recordedRuns())) {
            if (limit.expired()) {
                return false;
            }
            client.context().deadline().sleep(PAUSE);
        }
        return true;
    }

    /** The uids of the events with which Argo CD has recorded this action on this resource. */
    private Set<String> recordedRuns() {
        ResourceId resource = target.resource();
        String message = "ran action " + request.action() + " on resource "
                + String.join("/", resource.group(), resource.kind(), resource.name());
        ApplicationId id = target.application();
        return Json.items(client.get(
                                "read the events of " + id.subject(), id.route().below("events"))
                        .path("items"))
                .filter(event -> Json.text(event, "/message").endsWith(message))
                .map(event -> Json.text(event, "/metadata/uid"))
                .collect(Collectors.toSet());
    }

    private Failure denied(ApiError error) {
        ResourceId resource = target.resource();
        String permission = String.join("/", "action", resource.group(), resource.kind(), request.action());
        return new Failure(
                        ErrorCode.ACCESS_DENIED,
                        error.explanation().cause(),
                        "Grant \"applications, " + permission
                                + "\" on this application in Argo CD's RBAC policy, or use another credential.")
                .causedBy(error);
    }
}
