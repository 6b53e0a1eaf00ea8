package io.jenkins.plugins.gitopsapply.host;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.host.RestClient.ApiPurpose;
import java.util.List;
import okhttp3.HttpUrl;

/** The routes that Gitea has taken over from GitHub. */
abstract class GitHubStyleApi extends HostApi {
    /** The segments of the repository's path in the API. */
    final List<String> repository;

    private final ApiPurpose reading;
    private final ApiPurpose writing;
    private final ApiPurpose commenting;

    GitHubStyleApi(
            RestClient rest, List<String> repository, ApiPurpose reading, ApiPurpose writing, ApiPurpose commenting) {
        super(rest);
        this.repository = repository;
        this.reading = reading;
        this.writing = writing;
        this.commenting = commenting;
    }

    @Override
    final HttpUrl.Builder pullUrl(long number) {
        return rest.url(repository, "pulls", number);
    }

    @Override
    final JsonNode fetch(long number) {
        return rest.get(pullUrl(number), reading);
    }

    @Override
    final JsonNode sendCreate(String sourceBranch, String targetBranch, String title, String description) {
        JsonNode body = Json.object()
                .put("head", sourceBranch)
                .put("base", targetBranch)
                .put("title", title)
                .put("body", description);
        return rest.call("POST", rest.url(repository, "pulls"), body, writing);
    }

    @Override
    final void sendUpdate(long number, String title, String description) {
        JsonNode body = Json.object().put("title", title).put("body", description);
        rest.call("PATCH", pullUrl(number), body, writing);
    }

    @Override
    final void sendClose(long number, JsonNode pull) {
        rest.call("PATCH", pullUrl(number), Json.object().put("state", "closed"), writing);
    }

    @Override
    final void sendComment(long number, String text) {
        rest.call(
                "POST",
                rest.url(repository, "issues", number, "comments"),
                Json.object().put("body", text),
                commenting);
    }

    @Override
    final boolean sendEdit(long number, PostedComment comment, String text) {
        var url = rest.url(repository, "issues", "comments", comment.id().get(0));
        return edited(rest.send("PATCH", url, Json.object().put("body", text)), commenting);
    }
}
