package io.jenkins.plugins.gitopsapply.host;

import static io.jenkins.plugins.gitopsapply.Json.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.host.PullRequest.MergeReadiness;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import io.jenkins.plugins.gitopsapply.host.RestClient.ApiPurpose;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Bitbucket Data Center. A change to a request or a comment names the version that it is meant for. */
final class BitbucketDataCenterApi extends HostApi {
    private static final HostLimits LIMITS = new HostLimits(30_000, 30_000, false, Duration.ofSeconds(15));
    private static final String FORM = "scm/PROJECT/REPOSITORY";

    private static final String REPOSITORY_READ = "the permission \"Repository read\"";
    private static final String REPOSITORY_WRITE = "the permission \"Repository write\"";
    private static final ApiPurpose READ = new ApiPurpose("read pull requests", REPOSITORY_READ);
    private static final ApiPurpose WRITE = new ApiPurpose("write a pull request", REPOSITORY_WRITE);
    private static final ApiPurpose MERGE = new ApiPurpose(
            "merge", REPOSITORY_WRITE, "The token of a project or repository cannot merge: use a user's.");
    private static final ApiPurpose COMMENT = new ApiPurpose("comment", REPOSITORY_WRITE);
    private static final ApiPurpose STATUS = new ApiPurpose("set a commit status", REPOSITORY_READ);

    private final List<String> repository;
    private final String pages;

    BitbucketDataCenterApi(ApiAddress address, ApiConnection connection) {
        super(new RestClient(
                "Bitbucket",
                address,
                connection,
                site(address) + "/rest/api/1.0",
                connection.hasAccountName() ? connection.basic() : connection.bearer(),
                Map.of("X-Atlassian-Token", "no-check")));
        List<String> name = address.name(2, FORM);
        this.repository = List.of("projects", name.get(0), "repos", name.get(1));
        this.pages = site(address) + "/" + String.join("/", repository);
    }

    private static String site(ApiAddress address) {
        boolean ssh = address.repository().isSsh();
        List<String> name = address.name(ssh ? 2 : 3, FORM);
        if (!ssh && !name.get(0).equals("scm")) {
            throw address.notOfForm(FORM);
        }
        return address.site(name.size(), "/rest(/api(/1\\.0|/latest)?)?");
    }

    @Override
    public HostLimits limits() {
        return LIMITS;
    }

    @Override
    HttpUrl.Builder pullUrl(long number) {
        return rest.url(repository, "pull-requests", number);
    }

    @Override
    JsonNode fetch(long number) {
        return rest.get(pullUrl(number), READ);
    }

    @Override
    PullRequest parse(JsonNode pull) {
        long number = number(pull, "/id");
        RequestState state = switch (text(pull, "/state")) {
            case "MERGED" -> RequestState.MERGED;
            case "OPEN" -> RequestState.OPEN;
            default -> RequestState.CLOSED;
        };
        return new PullRequest(
                number,
                state,
                text(pull, "/title"),
                text(pull, "/description"),
                branch(text(pull, "/fromRef/id")),
                branch(text(pull, "/toRef/id")),
                text(pull, "/fromRef/latestCommit"),
                "refs/pull-requests/" + number + "/from",
                state == RequestState.MERGED ? mergeCommit(number, pull) : "",
                differ(pull, "/fromRef/repository/id", "/toRef/repository/id"),
                text(pull, "/author/user/name"),
                text(pull, "/links/self/0/href"),
                state == RequestState.OPEN ? readiness(number) : MergeReadiness.NOT_YET);
    }

    /** Not every version has it among the request's properties. */
    private String mergeCommit(long number, JsonNode pull) {
        String property = text(pull, "/properties/mergeCommit/id");
        return !property.isEmpty()
                ? property
                : activities(number, "MERGED", READ)
                        .map(activity -> text(activity, "/commit/id"))
                        .findFirst()
                        .orElse("");
    }

    /** Asking also makes Bitbucket bring the request's ref up to date. */
    private MergeReadiness readiness(long number) {
        HttpReply reply = rest.send("GET", rest.url(repository, "pull-requests", number, "merge"), null);
        JsonNode test = rest.body(unlessRaced(reply, READ), READ);
        if (test.path("conflicted").asBoolean()) {
            return MergeReadiness.CONFLICT;
        }
        return text(test, "/outcome").equals("CLEAN") && test.path("vetoes").isEmpty()
                ? MergeReadiness.READY
                : MergeReadiness.NOT_YET;
    }

    /** Newest first. */
    private Stream<JsonNode> activities(long number, String action, ApiPurpose purpose) {
        return list(rest.url(repository, "pull-requests", number, "activities"), purpose).stream()
                .filter(activity -> text(activity, "/action").equals(action));
    }

    private List<JsonNode> list(HttpUrl.Builder first, ApiPurpose purpose) {
        return rest.list(
                first.addQueryParameter("limit", "100"),
                "/values",
                purpose,
                (url, reply) -> Optional.of(reply.json())
                        .filter(page -> !page.path("isLastPage").asBoolean(true))
                        .map(page -> url.newBuilder()
                                .setQueryParameter("start", text(page, "/nextPageStart"))
                                .build()));
    }

    @Override
    List<JsonNode> listOpen(String sourceBranch, String targetBranch) {
        return list(
                        rest.url(repository, "pull-requests")
                                .addQueryParameter("state", "OPEN")
                                .addQueryParameter("direction", "OUTGOING")
                                .addQueryParameter("at", HEADS + sourceBranch),
                        READ)
                .stream()
                // A request from here into another repository is outgoing too, and its number is that repository's.
                .filter(pull -> !differ(pull, "/fromRef/repository/id", "/toRef/repository/id"))
                .toList();
    }

    @Override
    JsonNode sendCreate(String sourceBranch, String targetBranch, String title, String description) {
        ObjectNode body = Json.object().put("title", title).put("description", description);
        body.putObject("fromRef").put("id", HEADS + sourceBranch);
        body.putObject("toRef").put("id", HEADS + targetBranch);
        return rest.call("POST", rest.url(repository, "pull-requests"), body, WRITE);
    }

    @Override
    void sendUpdate(long number, String title, String description) {
        JsonNode pull = fetch(number);
        ObjectNode body = versionOf(pull).put("title", title).put("description", description);
        ArrayNode reviewers = body.putArray("reviewers");
        pull.path("reviewers")
                .forEach(each -> reviewers.addObject().putObject("user").put("name", text(each, "/user/name")));
        rest.body(unlessRaced(rest.send("PUT", pullUrl(number), body), WRITE), WRITE);
    }

    private static ObjectNode versionOf(JsonNode pull) {
        return Json.object().put("version", pull.path("version").asInt());
    }

    private HttpReply act(JsonNode pull, String action, JsonNode body) {
        var url = rest.url(repository, "pull-requests", text(pull, "/id"), action);
        return rest.send("POST", url.addQueryParameter("version", text(pull, "/version")), body);
    }

    /** A push changes the version, so this merges only the head that was read. */
    @Override
    MergeAnswer sendMerge(PullRequest request, JsonNode pull, String squashMessage) {
        ObjectNode body = versionOf(pull);
        JsonNode settings = rest.get(rest.url(repository, "settings", "pull-requests"), READ);
        if (text(settings, "/mergeConfig/defaultStrategy/id").startsWith("squash")) {
            body.put("message", squashMessage).put("autoSubject", false);
        }
        HttpReply reply = act(pull, "merge", body);
        return mergeAnswer(reply, reply.status() == 409, MERGE);
    }

    @Override
    void sendClose(long number, JsonNode pull) {
        rest.body(unlessRaced(act(pull, "decline", versionOf(pull)), WRITE), WRITE);
    }

    @Override
    List<PostedComment> comments(long number) {
        return activities(number, "COMMENTED", COMMENT)
                .filter(activity -> text(activity, "/commentAction").equals("ADDED"))
                .map(activity -> activity.path("comment"))
                .map(each -> new PostedComment(
                        List.of(text(each, "/id"), text(each, "/version")),
                        text(each, "/author/name"),
                        text(each, "/text")))
                .toList();
    }

    /** No route names the caller, but every answer does. */
    @Override
    String account() {
        HttpReply reply = rest.send("GET", rest.url(repository), null);
        String name = reply.header("X-AUSERNAME");
        if (!reply.successful()) {
            throw rest.failure(reply, COMMENT);
        }
        if (name.isEmpty()) {
            throw new Failure(
                    "Could not comment: Bitbucket's answer does not say which account this is.",
                    "Let the proxy in front of Bitbucket pass the header X-AUSERNAME.");
        }
        return URLDecoder.decode(name, UTF_8);
    }

    @Override
    void sendComment(long number, String text) {
        var url = rest.url(repository, "pull-requests", number, "comments");
        rest.call("POST", url, Json.object().put("text", text), COMMENT);
    }

    @Override
    boolean sendEdit(long number, PostedComment comment, String text) {
        var url = rest.url(
                repository, "pull-requests", number, "comments", comment.id().get(0));
        JsonNode body = Json.object()
                .put("text", text)
                .put("version", Integer.parseInt(comment.id().get(1)));
        return edited(unlessRaced(rest.send("PUT", url, body), COMMENT), COMMENT);
    }

    @Override
    void sendStatus(String commit, CommitStatus status) {
        JsonNode body = Json.object()
                .put("key", status.name())
                // The merge check "Required builds" looks at this one.
                .put("parent", status.name())
                .put("name", status.name())
                .put("state", status.word("INPROGRESS", "SUCCESSFUL", "FAILED"))
                .put("description", status.description())
                .put("url", status.link(450).orElse(pages + "/commits/" + commit));
        rest.call("POST", rest.url(repository, "commits", commit, "builds"), body, STATUS);
    }
}
