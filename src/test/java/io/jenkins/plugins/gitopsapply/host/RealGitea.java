package io.jenkins.plugins.gitopsapply.host;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.Credentials;
import okhttp3.Request;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.RecordedRequest;
import okio.ByteString;

/** The lab's Gitea. Its pages have one item, as an administrator can set. */
final class RealGitea extends HostFixture {
    private static final String OWNER = GiteaRepository.USER;
    private static final String OTHER = "reviewer";

    private final GiteaRepository repository = new GiteaRepository();
    private final String name = repository.url().replaceFirst(".*/(.*)\\.git", "$1");
    private final String path = "repos/" + OWNER + "/" + name;

    RealGitea() {
        write(path, OWNER, Map.of(), Lab.unique("file"));
        call("PUT", path + "/collaborators/" + OTHER, OWNER, Map.of("permission", "write"));
    }

    private static HttpReply send(String method, String target, Map<String, String> headers, String body) {
        var endpoint = new Endpoint(Lab.setting("GITEA"), new Tls(Lab.certificate(), false, null, null), headers, null);
        Duration limit = Duration.ofMinutes(1);
        var request = new Request.Builder()
                .url(endpoint.url() + target)
                .method(method, method.equals("GET") ? null : Http.body("application/json", body));
        return new Http(endpoint, Deadline.after(limit)).send(request, limit);
    }

    private static JsonNode call(String method, String target, String user, Map<String, ?> body) {
        String token = user.equals(OTHER) ? Lab.setting("GITEA_REVIEWER_TOKEN") : GiteaRepository.token();
        var headers = Map.of("Authorization", "Bearer " + token);
        HttpReply reply = send(method, "/api/v1/" + target, headers, Json.write(body));
        assertThat(reply.successful()).as(target + ": " + reply.text()).isTrue();
        return reply.json();
    }

    private JsonNode get(String target) {
        return call("GET", path + "/" + target, OWNER, Map.of());
    }

    private static String write(String repositoryPath, String user, Map<String, String> branches, String file) {
        var body = new HashMap<>(branches);
        body.put("content", ByteString.encodeUtf8(Lab.unique("text")).base64());
        return Json.text(call("POST", repositoryPath + "/contents/" + file, user, body), "/commit/sha");
    }

    @Override
    MockResponse serve(RecordedRequest request) {
        HttpReply reply = send(
                requireNonNull(request.getMethod()),
                requireNonNull(request.getPath()).replaceFirst("limit=\\d+", "limit=1"),
                Map.of("Authorization", requireNonNull(request.getHeader("Authorization"))),
                request.getBody().readUtf8());
        return new MockResponse()
                .setResponseCode(reply.status())
                .setHeader("Link", reply.header("Link"))
                .setBody(reply.text());
    }

    @Override
    HostSettings settings() {
        return new HostSettings(GitHostKind.GITEA, origin() + "/api/v1", null, false);
    }

    @Override
    String repositoryUrl() {
        return repository.url();
    }

    @Override
    String token() {
        return GiteaRepository.token();
    }

    @Override
    String readOnlyToken() {
        return GiteaRepository.newToken("read:repository");
    }

    /** Gitea has no limit, but a proxy in front of it may. */
    @Override
    MockResponse throttling(Duration pause) {
        return new MockResponse().setResponseCode(429).setHeader("Retry-After", pause.toSeconds());
    }

    @Override
    String push(String branch) {
        boolean exists = !repository.git("branch", "--list", branch).isEmpty();
        return write(path, OWNER, Map.of(exists ? "branch" : "new_branch", branch), Lab.unique("file"));
    }

    @Override
    String head(String branch) {
        return repository.git("rev-parse", branch);
    }

    @Override
    String messageOf(String commit) {
        return repository.git("log", "-1", "--format=%B", commit);
    }

    @Override
    long openFromFork(String branch) {
        call("POST", path + "/forks", OTHER, Map.of());
        write("repos/" + OTHER + "/" + name, OTHER, Map.of("new_branch", branch), Lab.unique("file"));
        return call(
                        "POST",
                        path + "/pulls",
                        OTHER,
                        Map.of("head", OTHER + ":" + branch, "base", "main", "title", "Fork"))
                .path("number")
                .asLong();
    }

    @Override
    long requestsFrom(String branch) {
        return Json.items(get("pulls?state=all"))
                .filter(pull -> Json.text(pull, "/head/label").equals(branch)
                        && !pull.at("/head/repo/fork").asBoolean())
                .count();
    }

    @Override
    void allowOnlySquashAfterApproval() {
        call(
                "PATCH",
                path,
                OWNER,
                Map.of("has_pull_requests", true, "allow_merge_commits", false, "allow_squash_merge", true));
        call("POST", path + "/branch_protections", OWNER, Map.of("rule_name", "main", "required_approvals", 1));
    }

    @Override
    void approve(long number) {
        call("POST", path + "/pulls/" + number + "/reviews", OTHER, Map.of("event", "APPROVED"));
    }

    @Override
    int reviewers(long number) {
        return get("pulls/" + number + "/reviews").size();
    }

    @Override
    void makeConflict(long number) {
        write(path, OWNER, Map.of(), "both");
        write(path, OWNER, Map.of("branch", Json.text(get("pulls/" + number), "/head/ref")), "both");
        Lab.await("a conflict", () -> !get("pulls/" + number).path("mergeable").asBoolean());
    }

    @Override
    void commentAsOther(long number, String text) {
        call("POST", path + "/issues/" + number + "/comments", OTHER, Map.of("body", text));
    }

    @Override
    List<String> comments(long number) {
        return Json.items(get("issues/" + number + "/comments"))
                .map(each -> Json.text(each, "/body"))
                .toList();
    }

    @Override
    Map<String, String> statuses(String commit) {
        var states = new HashMap<String, String>();
        get("commits/" + commit + "/status")
                .path("statuses")
                .forEach(each -> states.put(Json.text(each, "/context"), Json.text(each, "/status")));
        return states;
    }

    /** The HTML that Gitea shows for a comment. */
    String render(String markdown) {
        return send(
                        "POST",
                        "/api/v1/markdown",
                        Map.of("Authorization", "Bearer " + token()),
                        Json.write(Map.of("Mode", "comment", "Text", markdown)))
                .text();
    }

    /** Opens a request by a push to refs/for/main, which needs only the permission to read. */
    void openByPush(String topic) {
        String header = "Authorization: " + Credentials.basic(OTHER, Lab.setting("GITEA_REVIEWER_TOKEN"));
        String commit = repository.git(
                "-c",
                "user.name=a",
                "-c",
                "user.email=a@example.com",
                "commit-tree",
                "-p",
                "main",
                "-m",
                "Change",
                "main^{tree}");
        List<String> push = List.of(
                "git",
                "--git-dir",
                repository.git("rev-parse", "--git-dir"),
                "-c",
                "http.extraHeader=" + header,
                "push",
                "-q",
                repository.url(),
                commit + ":refs/for/main/" + topic);
        Program.run(Map.of("GIT_SSL_CAINFO", Lab.setting("CA"), "no_proxy", "*"), "", push)
                .succeeded();
    }
}
