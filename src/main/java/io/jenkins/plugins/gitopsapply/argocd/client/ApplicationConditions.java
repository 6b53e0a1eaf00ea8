package io.jenkins.plugins.gitopsapply.argocd.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What Argo CD's controller says is wrong with an Application. */
@Restricted(NoExternalUse.class)
public final class ApplicationConditions {
    private static final Pattern ABOUT_CONTENT = Pattern.compile(
            "app path |unable to resolve .* to a commit SHA|kustomize\\S* build|helm template|[Ff]ailed to unmarshal");

    private ApplicationConditions() {}

    /** Whether an error shows that Argo CD has read the repository, so that no new credential or cluster would end it. */
    public static boolean isAboutContent(String error) {
        return ABOUT_CONTENT.matcher(error).find();
    }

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
