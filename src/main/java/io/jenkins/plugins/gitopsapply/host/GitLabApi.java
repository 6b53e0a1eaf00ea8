package io.jenkins.plugins.gitopsapply.host;

import static io.jenkins.plugins.gitopsapply.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.host.PullRequest.MergeReadiness;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import io.jenkins.plugins.gitopsapply.host.RestClient.ApiPurpose;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** GitLab, where a pull request is a merge request. */
final class GitLabApi extends HostApi {
    private static final String API = "/api/v4";
    /** A description holds a million bytes. */
    private static final HostLimits LIMITS = new HostLimits(250_000, 250_000, true, Duration.ofSeconds(10));

    private static final String DEVELOPER = "the scope api and the role Developer";
    private static final ApiPurpose READ = new ApiPurpose("read merge requests", "the scope api or read_api");
    private static final ApiPurpose WRITE = new ApiPurpose("write a merge request", DEVELOPER);
    private static final ApiPurpose MERGE =
            new ApiPurpose("merge", "the scope api and a role that is allowed to merge into the branch");
    private static final ApiPurpose COMMENT = new ApiPurpose("comment", "the scope api");
    private static final ApiPurpose STATUS = new ApiPurpose(
            "set a commit status", DEVELOPER + ", or on a protected branch a role that is allowed to merge");

    private final List<String> project;

    GitLabApi(ApiAddress address, ApiConnection connection) {
        super(new RestClient(
                "GitLab",
                address,
                connection,
                address.host().equals("altssh.gitlab.com") && address.apiUrl() == null
                        ? "https://gitlab.com" + API
                        : address.site(address.segments().size(), API) + API,
                connection.bearer(),
                Map.of()));
        // Groups nest, so only the API's URL can tell where the path of the host itself ends.
        List<String> path = address.segments();
        List<String> site = address.repository().isSsh() ? List.of() : address.givenSitePath(API);
        boolean below =
                path.size() > site.size() && path.subList(0, site.size()).equals(site);
        this.project = List.of("projects", String.join("/", below ? path.subList(site.size(), path.size()) : path));
    }

    @Override
    public HostLimits limits() {
        return LIMITS;
    }

    @Override
    HttpUrl.Builder pullUrl(long number) {
        return rest.url(project, "merge_requests", number);
    }

    @Override
    JsonNode fetch(long number) {
        return rest.get(pullUrl(number), READ);
    }

    @Override
    PullRequest parse(JsonNode pull) {
        long number = number(pull, "/iid");
        RequestState state = switch (text(pull, "/state")) {
            case "merged" -> RequestState.MERGED;
            case "closed" -> RequestState.CLOSED;
            default -> RequestState.OPEN;
        };
        // A fast-forward makes no merge commit.
        String mergeCommit = Stream.of("/merge_commit_sha", "/squash_commit_sha", "/sha")
                .map(field -> text(pull, field))
                .filter(commit -> state == RequestState.MERGED && !commit.isEmpty())
                .filter(commit -> !commit.equals(text(pull, "/sha")) || isOn(text(pull, "/target_branch"), commit))
                .findFirst()
                .orElse("");
        return new PullRequest(
                number,
                state,
                text(pull, "/title"),
                text(pull, "/description"),
                text(pull, "/source_branch"),
                text(pull, "/target_branch"),
                text(pull, "/sha"),
                "refs/merge-requests/" + number + "/head",
                mergeCommit,
                differ(pull, "/source_project_id", "/target_project_id"),
                text(pull, "/author/username"),
                text(pull, "/web_url"),
                switch (text(pull, "/detailed_merge_status")) {
                    case "mergeable" -> MergeReadiness.READY;
                    case "conflict", "broken_status", "need_rebase" -> MergeReadiness.CONFLICT;
                    default -> MergeReadiness.NOT_YET;
                });
    }

    /** A rebase during the merge is not written back to the request. */
    private boolean isOn(String branch, String commit) {
        var url = rest.url(project, "repository", "merge_base")
                .addQueryParameter("refs[]", commit)
                .addQueryParameter("refs[]", HEADS + branch);
        return text(rest.send("GET", url, null).json(), "/id").equals(commit);
    }

    @Override
    List<JsonNode> listOpen(String sourceBranch, String targetBranch) {
        return rest.list(
                rest.url(project, "merge_requests")
                        .addQueryParameter("state", "opened")
                        .addQueryParameter("source_branch", sourceBranch)
                        .addQueryParameter("target_branch", targetBranch)
                        .addQueryParameter("per_page", "100"),
                READ);
    }

    @Override
    JsonNode sendCreate(String sourceBranch, String targetBranch, String title, String description) {
        JsonNode body = Json.object()
                .put("source_branch", sourceBranch)
                .put("target_branch", targetBranch)
                .put("title", title)
                .put("description", withoutQuickActions(description));
        HttpReply reply = rest.send("POST", rest.url(project, "merge_requests"), body);
        // GitLab learns of a pushed branch in the background.
        if (reply.status() == 400
                && text(reply.json(), "/message/source_branch/0").equals("does not exist")) {
            throw new TransientFailure(rest.failure(reply, WRITE));
        }
        return rest.body(unlessRaced(reply, WRITE), WRITE);
    }

    /** GitLab runs a line such as "/merge" as a command of this account, unless it is indented. */
    private static String withoutQuickActions(String markdown) {
        return markdown.replace("\r", "").replaceAll("(?md)^/", " /");
    }

    @Override
    void sendUpdate(long number, String title, String description) {
        JsonNode body = Json.object().put("title", title).put("description", withoutQuickActions(description));
        rest.call("PUT", pullUrl(number), body, WRITE);
    }

    @Override
    MergeAnswer sendMerge(PullRequest request, JsonNode pull, String squashMessage) {
        // The refusal of a merge would not say why.
        if (request.readiness() != MergeReadiness.READY) {
            return notYet(
                    "its status is \"" + text(pull, "/detailed_merge_status").replace('_', ' ') + "\"");
        }
        JsonNode body = Json.object()
                .put("sha", request.head())
                .put(
                        "squash",
                        pull.path("squash_on_merge")
                                .asBoolean(pull.path("squash").asBoolean()))
                .put("squash_commit_message", squashMessage);
        HttpReply reply = rest.send("PUT", rest.url(project, "merge_requests", request.number(), "merge"), body);
        return mergeAnswer(reply, Set.of(405, 406, 409, 422).contains(reply.status()), MERGE);
    }

    @Override
    void sendClose(long number, JsonNode pull) {
        rest.call("PUT", pullUrl(number), Json.object().put("state_event", "close"), WRITE);
    }

    @Override
    List<PostedComment> comments(long number) {
        var url = rest.url(project, "merge_requests", number, "notes")
                .addQueryParameter("sort", "asc")
                .addQueryParameter("per_page", "100");
        return rest.list(url, COMMENT).stream()
                .map(each ->
                        new PostedComment(List.of(text(each, "/id")), text(each, "/author/id"), text(each, "/body")))
                .toList();
    }

    @Override
    String account() {
        return rest.require(rest.send("GET", rest.url(List.of("user")), null), "/id", COMMENT);
    }

    @Override
    void sendComment(long number, String text) {
        JsonNode body = Json.object().put("body", withoutQuickActions(text));
        rest.call("POST", rest.url(project, "merge_requests", number, "notes"), body, COMMENT);
    }

    @Override
    boolean sendEdit(long number, PostedComment comment, String text) {
        var url = rest.url(
                project, "merge_requests", number, "notes", comment.id().get(0));
        return edited(rest.send("PUT", url, Json.object().put("body", withoutQuickActions(text))), COMMENT);
    }

    @Override
    void sendStatus(String commit, CommitStatus status) {
        ObjectNode body = Json.object()
                .put("name", status.name())
                .put("state", status.word("pending", "success", "failed"))
                .put("description", status.description());
        status.link(255).ifPresent(url -> body.put("target_url", url));
        HttpReply reply = rest.send("POST", rest.url(project, "statuses", commit), body);
        boolean pendingAlready = reply.status() == 400 && rest.message(reply).startsWith("Cannot transition status");
        boolean onlyInFork = reply.status() == 404 && rest.message(reply).contains("References for commit");
        if (!pendingAlready && !onlyInFork) {
            rest.body(unlessRaced(reply, STATUS), STATUS);
        }
    }
}
