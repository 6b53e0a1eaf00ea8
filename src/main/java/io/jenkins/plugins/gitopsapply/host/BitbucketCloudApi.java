package io.jenkins.plugins.gitopsapply.host;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static io.jenkins.plugins.gitopsapply.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.host.PullRequest.MergeReadiness;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import io.jenkins.plugins.gitopsapply.host.RestClient.ApiPurpose;
import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;

/** Bitbucket Cloud. */
final class BitbucketCloudApi extends HostApi {
    /** An account has 1,000 requests an hour. */
    private static final HostLimits LIMITS = new HostLimits(32_000, 32_000, false, Duration.ofSeconds(60));

    private static final int KEY_LENGTH = 40;

    private static final String WRITE_SCOPE =
            "the scopes read:pullrequest:bitbucket and write:pullrequest:bitbucket (\"Pull requests: Write\")";
    private static final ApiPurpose READ = purpose(
            "read pull requests",
            "the scopes read:pullrequest:bitbucket and read:repository:bitbucket (\"Pull requests: Read\")");
    private static final ApiPurpose WRITE = purpose("write a pull request", WRITE_SCOPE);
    private static final ApiPurpose MERGE = purpose("merge", WRITE_SCOPE);
    private static final ApiPurpose COMMENT = purpose(
            "comment", "the scopes read:pullrequest:bitbucket and read:user:bitbucket (\"Pull requests: Read\")");
    private static final ApiPurpose STATUS =
            purpose("set a commit status", "the scope read:repository:bitbucket (\"Repositories: Read\")");

    /** Spares each poll a second request. */
    private static final Cache<List<String>, String> FULL_HASHES = new Cache<>(Duration.ofHours(1));

    private final List<String> repository;
    private final boolean accessToken;

    BitbucketCloudApi(ApiAddress address, ApiConnection connection) {
        super(new RestClient(
                "Bitbucket",
                address,
                connection,
                address.apiUrl() == null && address.host().matches("(altssh\\.)?bitbucket\\.org")
                        ? "https://api.bitbucket.org/2.0"
                        : address.site(address.segments().size(), "/2\\.0") + "/2.0",
                connection.hasAccountName() ? connection.basic() : connection.bearer(),
                Map.of()));
        List<String> name = address.segments();
        if (name.size() != 2) {
            throw address.notOfForm("WORKSPACE/REPOSITORY");
        }
        this.repository = List.of("repositories", name.get(0), name.get(1));
        this.accessToken = !connection.hasAccountName();
    }

    private static ApiPurpose purpose(String action, String scopes) {
        return new ApiPurpose(
                action,
                scopes,
                "For an API token, set " + argument("apiCredentialsId")
                        + " with the account's e-mail address as the user name.");
    }

    @Override
    public HostLimits limits() {
        return LIMITS;
    }

    @Override
    HttpUrl.Builder pullUrl(long number) {
        return rest.url(repository, "pullrequests", number);
    }

    @Override
    JsonNode fetch(long number) {
        var url = pullUrl(number);
        return rest.get(url.addQueryParameter("fields", "+destination.branch.default_merge_strategy"), READ);
    }

    @Override
    PullRequest parse(JsonNode pull) {
        RequestState state = switch (text(pull, "/state")) {
            case "MERGED" -> RequestState.MERGED;
            case "DECLINED", "SUPERSEDED" -> RequestState.CLOSED;
            default -> RequestState.OPEN;
        };
        boolean fork = differ(pull, "/source/repository/uuid", "/destination/repository/uuid");
        String source = text(pull, "/source/branch/name");
        return new PullRequest(
                number(pull, "/id"),
                state,
                text(pull, "/title"),
                text(pull, "/summary/raw"),
                source,
                text(pull, "/destination/branch/name"),
                fullHash(pull, "/source/commit/hash"),
                fork ? "" : HEADS + source,
                state == RequestState.MERGED ? fullHash(pull, "/merge_commit/hash") : "",
                fork,
                text(pull, "/author/display_name"),
                text(pull, "/links/html/href"),
                pull.path("draft").asBoolean() ? MergeReadiness.NOT_YET : MergeReadiness.READY);
    }

    /** A request has only 12 digits of a hash. They stay so for a commit that this repository does not have. */
    private String fullHash(JsonNode pull, String pointer) {
        String hash = text(pull, pointer);
        if (!hash.matches("\\p{XDigit}{7,39}")) {
            return hash;
        }
        HttpUrl.Builder url = rest.url(repository, "commit", hash).addQueryParameter("fields", "hash");
        return FULL_HASHES.get(List.of(url.toString(), text(pull, "/updated_on")), () -> {
            HttpReply reply = rest.send("GET", url, null);
            String full = reply.status() == 404 ? hash : rest.require(reply, "/hash", READ);
            // The route takes the names of branches too.
            return full.startsWith(hash) ? full : hash;
        });
    }

    private List<JsonNode> list(HttpUrl.Builder first, ApiPurpose purpose) {
        return rest.list(
                first.addQueryParameter("pagelen", "50"),
                "/values",
                purpose,
                (url, reply) -> RestClient.withQueryOf(text(reply.json(), "/next"), url));
    }

    @Override
    List<JsonNode> listOpen(String sourceBranch, String targetBranch) {
        String query = "state=\"OPEN\" AND source.branch.name=" + Json.write(sourceBranch)
                + " AND destination.branch.name=" + Json.write(targetBranch);
        return list(rest.url(repository, "pullrequests").addQueryParameter("q", query), READ);
    }

    @Override
    JsonNode sendCreate(String sourceBranch, String targetBranch, String title, String description) {
        ObjectNode body = Json.object().put("title", title).put("description", description);
        body.putObject("source").putObject("branch").put("name", sourceBranch);
        body.putObject("destination").putObject("branch").put("name", targetBranch);
        return rest.call("POST", rest.url(repository, "pullrequests"), body, WRITE);
    }

    @Override
    void sendUpdate(long number, String title, String description) {
        ObjectNode body = Json.object().put("title", title).put("description", description);
        ArrayNode reviewers = body.putArray("reviewers");
        fetch(number).path("reviewers").forEach(each -> reviewers.addObject().put("uuid", text(each, "/uuid")));
        rest.call("PUT", pullUrl(number), body, WRITE);
    }

    /** It takes no expected head, so a push between the read and this call is merged too. The read after it tells. */
    @Override
    MergeAnswer sendMerge(PullRequest request, JsonNode pull, String squashMessage) {
        if (request.readiness() != MergeReadiness.READY) {
            return notYet("it is a draft");
        }
        ObjectNode body = Json.object().put("type", "pullrequest_merge_parameters");
        String method = text(pull, "/destination/branch/default_merge_strategy");
        if (!method.isEmpty()) {
            body.put("merge_strategy", method);
        }
        if (method.startsWith("squash")) {
            body.put("message", squashMessage);
        }
        HttpReply reply = rest.send("POST", rest.url(repository, "pullrequests", request.number(), "merge"), body);
        return mergeAnswer(reply, reply.status() == 400 || reply.status() == 409, MERGE);
    }

    @Override
    void sendClose(long number, JsonNode pull) {
        rest.call("POST", rest.url(repository, "pullrequests", number, "decline"), Json.object(), WRITE);
    }

    @Override
    List<PostedComment> comments(long number) {
        return list(rest.url(repository, "pullrequests", number, "comments"), COMMENT).stream()
                .filter(each -> !each.path("deleted").asBoolean())
                .map(each -> new PostedComment(
                        List.of(text(each, "/id")),
                        text(each, "/user/type").equals("app_user") ? "" : text(each, "/user/uuid"),
                        text(each, "/content/raw")))
                .toList();
    }

    /** An access token may not ask who it is. It counts as any app, and Bitbucket refuses it another app's comment. */
    @Override
    String account() {
        HttpReply reply = rest.send("GET", rest.url(List.of("user")), null);
        boolean app = (accessToken && (reply.status() == 401 || reply.status() == 403))
                || text(reply.json(), "/type").equals("app_user");
        return app ? "" : rest.require(reply, "/uuid", COMMENT);
    }

    @Override
    void sendComment(long number, String text) {
        rest.call("POST", rest.url(repository, "pullrequests", number, "comments"), content(text), COMMENT);
    }

    private static JsonNode content(String text) {
        return Json.object().set("content", Json.object().put("raw", text));
    }

    @Override
    boolean sendEdit(long number, PostedComment comment, String text) {
        var url = rest.url(
                repository, "pullrequests", number, "comments", comment.id().get(0));
        HttpReply reply = rest.send("PUT", url, content(text));
        return !(reply.status() == 403 && comment.author().isEmpty()) && edited(reply, COMMENT);
    }

    @Override
    void sendStatus(String commit, CommitStatus status) {
        String page = "https://bitbucket.org/" + repository.get(1) + "/" + repository.get(2) + "/commits/" + commit;
        JsonNode body = Json.object()
                .put("key", status.name().length() > KEY_LENGTH ? digest(status.name()) : status.name())
                .put("name", status.name())
                .put("state", status.word("INPROGRESS", "SUCCESSFUL", "FAILED"))
                .put("description", status.description())
                .put("url", status.link(450).orElse(page));
        rest.call("POST", rest.url(repository, "commit", commit, "statuses", "build"), body, STATUS);
    }
}
