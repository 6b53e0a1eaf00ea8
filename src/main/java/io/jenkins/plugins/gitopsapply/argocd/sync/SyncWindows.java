package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import java.util.List;

/** Says which of a project's sync windows forbid a sync now. Argo CD's refusal does not. */
public final class SyncWindows {
    private SyncWindows() {}

    /** A sentence for each; none if a manual sync is allowed. */
    public static List<String> blocking(ApplicationId id, Client client) {
        JsonNode windows = client.get(
                "read the sync windows of " + id.subject(), id.route().below("syncwindows"));
        if (windows.path("canSync").asBoolean()) {
            return List.of();
        }
        List<String> denying = describe(windows.path("activeWindows"), "deny", id, "is active");
        return denying.isEmpty() ? describe(windows.path("assignedWindows"), "allow", id, "is not open") : denying;
    }

    private static List<String> describe(JsonNode windows, String kind, ApplicationId id, String state) {
        return Json.items(windows)
                .filter(window -> Json.text(window, "/kind").equals(kind))
                .map(window -> "The " + kind + " window \"" + Json.text(window, "/schedule") + "\" for "
                        + Json.text(window, "/duration") + " of project \"" + id.project() + "\" " + state + ".")
                .toList();
    }
}
