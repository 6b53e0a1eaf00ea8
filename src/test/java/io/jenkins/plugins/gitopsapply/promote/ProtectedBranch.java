package io.jenkins.plugins.gitopsapply.promote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** The branch {@code main} of a Gitea repository, which takes only pull requests, and the people who work on those. */
public record ProtectedBranch(ConfigRepository repository) {
    public static ProtectedBranch of(ConfigRepository repository) {
        repository.gitea().api("POST", "branch_protections", "{rule_name: main, enable_push: false}");
        repository.gitea().awaitFirstPush();
        return new ProtectedBranch(repository);
    }

    public void requireApprovals(int count) {
        change("PATCH", "branch_protections/main", "{required_approvals: " + count + "}");
    }

    /** As an administrator, who turns the protection off for a moment. */
    public void commitToMain(Map<String, String> files) {
        change("PATCH", "branch_protections/main", "{enable_push: true}");
        repository.commit(files);
        change("PATCH", "branch_protections/main", "{enable_push: false}");
    }

    /** Adds a commit to a request, and returns it. */
    public String pushTo(int number, String path, String text) {
        String branch = Json.text(read(number), "/head/ref");
        String commit = Json.text(
                change(
                        "PUT",
                        "contents/" + path,
                        "{branch: '%s', sha: '%s', content: '%s'}"
                                .formatted(
                                        branch,
                                        repository.gitea().git("rev-parse", branch + ":" + path),
                                        Base64.getEncoder().encodeToString(text.getBytes(UTF_8)))),
                "/commit/sha");
        Lab.await(
                "the request never had the commit",
                () -> Json.text(read(number), "/head/sha").equals(commit));
        return commit;
    }

    /** The button "Update branch". */
    public void updateFromMain(int number) {
        change("POST", "pulls/" + number + "/update", "{}");
    }

    /** Gitea refuses while it checks the request for conflicts. */
    public void merge(int number, String method) {
        Lab.await("the request could not be merged", () -> {
            try {
                change("POST", "pulls/" + number + "/merge", "{Do: " + method + "}");
                return true;
            } catch (AssertionError refused) {
                return false;
            }
        });
    }

    public void close(int number) {
        change("PATCH", "pulls/" + number, "{state: closed}");
    }

    public JsonNode read(int number) {
        return get("pulls/" + number);
    }

    /** Of all requests, the oldest first: open, merged or closed. */
    public List<String> states() {
        return Json.items(get("pulls?state=all&sort=oldest"))
                .map(request -> request.path("merged").asBoolean() ? "merged" : Json.text(request, "/state"))
                .toList();
    }

    public List<String> comments(int number) {
        return Json.items(get("issues/" + number + "/comments"))
                .map(comment -> Json.text(comment, "/body"))
                .toList();
    }

    public List<String> statuses(String commit) {
        return Json.items(get("statuses/" + commit))
                .map(status -> Json.text(status, "/status"))
                .toList();
    }

    private JsonNode change(String method, String path, String yaml) {
        return repository.gitea().api(method, path, yaml);
    }

    private JsonNode get(String path) {
        return repository.gitea().get(path);
    }
}
