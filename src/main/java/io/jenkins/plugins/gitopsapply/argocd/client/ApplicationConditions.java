package io.jenkins.plugins.gitopsapply.argocd.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;

/** What Argo CD's controller says is wrong with an Application. */
public final class ApplicationConditions {
    private ApplicationConditions() {}

    /** Why it cannot be compared at all. */
    public static List<String> errors(JsonNode application) {
        return messages(application, "ComparisonError", "InvalidSpecError", "UnknownError");
    }

    public static List<String> messages(JsonNode application, String... types) {
        return Json.items(application.at("/status/conditions"))
                .filter(condition -> List.of(types).contains(Json.text(condition, "/type")))
                .map(condition -> ApiError.tidy(Json.text(condition, "/message")))
                .toList();
    }
}
