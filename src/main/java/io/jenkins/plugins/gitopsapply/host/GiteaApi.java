package io.jenkins.plugins.gitopsapply.host;

import static io.jenkins.plugins.gitopsapply.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.host.PullRequest.MergeReadiness;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import io.jenkins.plugins.gitopsapply.host.RestClient.ApiPurpose;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gitea and Forgejo. */
final class GiteaApi extends GitHubStyleApi {
    private static final String API = "/api/v1";
    private static final String FORM = "OWNER/REPOSITORY";
    /** Gitea has no limit of its own. */
    private static final HostLimits LIMITS = new HostLimits(60_000, 60_000, true, Duration.ofSeconds(5));

    private static final ApiPurpose READ = new ApiPurpose("read pull requests", "the scope read:repository");
    private static final ApiPurpose WRITE = new ApiPurpose("write a pull request", "the scope write:repository");
    private static final ApiPurpose MERGE = new ApiPurpose("merge", "the scope write:repository");
    private static final ApiPurpose COMMENT = new ApiPurpose("comment", "the scopes write:issue and read:user");
    private static final ApiPurpose STATUS = new ApiPurpose("set a commit status", "the scope write:repository");

    /** Each method of merging, with the repository's field that allows it. */
    private static final List<Map.Entry<String, String>> METHODS = List.of(
            Map.entry("merge", "allow_merge_commits"),
            Map.entry("squash", "allow_squash_merge"),
            Map.entry("rebase", "allow_rebase"),
            Map.entry("rebase-merge", "allow_rebase_explicit"),
            Map.entry("fast-forward-only", "allow_fast_forward_only_merge"));

    GiteaApi(ApiAddress address, ApiConnection connection) {
        super(
                new RestClient(
                        "Gitea",
                        address,
                        connection,
                        address.site(address.name(2, FORM).size(), API) + API,
                        connection.hasAccountName() ? connection.basic() : connection.bearer(),
                        Map.of()),
                path(address),
                READ,
                WRITE,
                COMMENT);
    }

    private static List<String> path(ApiAddress address) {
        List<String> name = address.name(2, FORM);
        return List.of("repos", name.get(0), name.get(1));
    }

    @Override
    public HostLimits limits() {
        return LIMITS;
    }

    @Override
    PullRequest parse(JsonNode pull) {
        long number = number(pull, "/number");
        boolean merged = pull.path("merged").asBoolean();
        return new PullRequest(
                number,
                merged
                        ? RequestState.MERGED
                        : text(pull, "/state").equals("open") ? RequestState.OPEN : RequestState.CLOSED,
                text(pull, "/title"),
                text(pull, "/body"),
                // Once the branch is deleted, only the label has its name.
                text(pull, text(pull, "/head/ref").startsWith("refs/pull/") ? "/head/label" : "/head/ref"),
                text(pull, "/base/ref"),
                text(pull, "/head/sha"),
                "refs/pull/" + number + "/head",
                merged ? text(pull, "/merge_commit_sha") : "",
                // Anyone who may read can open a request by a push to refs/for/BRANCH. That one has no label.
                differ(pull, "/head/repo_id", "/base/repo_id")
                        || text(pull, "/head/label").isEmpty(),
                text(pull, "/user/login"),
                text(pull, "/html_url"),
                pull.path("mergeable").asBoolean() ? MergeReadiness.READY : MergeReadiness.POSSIBLE_CONFLICT);
    }

    @Override
    List<JsonNode> listOpen(String sourceBranch, String targetBranch) {
        return rest.list(
                rest.url(repository, "pulls")
                        .addQueryParameter("state", "open")
                        .addQueryParameter("base_branch", targetBranch)
                        .addQueryParameter("limit", "50"),
                READ);
    }

    @Override
    MergeAnswer sendMerge(PullRequest request, JsonNode pull, String squashMessage) {
        if (request.readiness() != MergeReadiness.READY) {
            return notYet("it has a conflict, is a draft, or is still being checked");
        }
        JsonNode settings = rest.get(rest.url(repository), READ);
        List<String> allowed = METHODS.stream()
                .filter(method -> settings.path(method.getValue()).asBoolean())
                .map(Map.Entry::getKey)
                .toList();
        String method = Stream.concat(Stream.of(text(settings, "/default_merge_style")), allowed.stream())
                .filter(allowed::contains)
                .findFirst()
                .orElse("merge");
        ObjectNode body = Json.object().put("Do", method).put("head_commit_id", request.head());
        if (method.equals("squash")) {
            body.put("MergeTitleField", subject(squashMessage)).put("MergeMessageField", afterSubject(squashMessage));
        }
        HttpReply reply = rest.send("POST", rest.url(repository, "pulls", request.number(), "merge"), body);
        if (rest.message(reply).contains("User not allowed to merge")) {
            return new MergeAnswer(
                    true,
                    "Gitea does not allow this account to merge. Give it write access to the repository,"
                            + " and add it to the merge allowlist if the branch has one.");
        }
        return mergeAnswer(reply, !allowed.isEmpty() && (reply.status() == 405 || reply.status() == 409), MERGE);
    }

    @Override
    List<PostedComment> comments(long number) {
        return rest.list(rest.url(repository, "issues", number, "comments"), COMMENT).stream()
                .map(each -> new PostedComment(List.of(text(each, "/id")), text(each, "/user/id"), text(each, "/body")))
                .toList();
    }

    @Override
    String account() {
        return rest.require(rest.send("GET", rest.url(List.of("user")), null), "/id", COMMENT);
    }

    @Override
    void sendStatus(String commit, CommitStatus status) {
        JsonNode body = Json.object()
                .put("context", status.name())
                .put("state", status.word("pending", "success", "failure"))
                .put("description", status.description())
                .put("target_url", status.url());
        rest.call("POST", rest.url(repository, "statuses", commit), body, STATUS);
    }
}
