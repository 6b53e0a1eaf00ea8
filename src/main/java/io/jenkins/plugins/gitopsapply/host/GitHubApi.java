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
import java.util.regex.Pattern;

/** GitHub and GitHub Enterprise Server. */
final class GitHubApi extends GitHubStyleApi {
    private static final HostLimits LIMITS = new HostLimits(65_000, 65_000, true, Duration.ofSeconds(30));
    /** Later versions have no {@code merge_commit_sha}. */
    private static final Map<String, String> HEADERS =
            Map.of("Accept", "application/vnd.github+json", "X-GitHub-Api-Version", "2022-11-28");

    private static final ApiPurpose READ = purpose("read pull requests", "Pull requests: read");
    private static final ApiPurpose WRITE = purpose("write a pull request", "Pull requests: write");
    private static final ApiPurpose MERGE = purpose("merge", "Contents: write");
    private static final ApiPurpose COMMENT = purpose("comment", "Pull requests: write");
    private static final ApiPurpose STATUS = purpose("set a commit status", "Commit statuses: write");

    private static final Pattern OTHER_METHOD =
            Pattern.compile("(?i)(merges|merge commits) are not allowed|must not contain merge commits|merge method");
    private static final Pattern NEVER = Pattern.compile("(?i)merge queue|not authorized");

    private final String owner;

    GitHubApi(ApiAddress address, ApiConnection connection) {
        super(
                new RestClient("GitHub", address, connection, root(address), connection.bearer(), HEADERS),
                path(address),
                READ,
                WRITE,
                COMMENT);
        this.owner = address.segments().get(0);
    }

    private static List<String> path(ApiAddress address) {
        List<String> name = address.segments();
        if (name.size() != 2) {
            throw address.notOfForm("OWNER/REPOSITORY");
        }
        return root(address).endsWith("/api")
                ? List.of("v3", "repos", name.get(0), name.get(1))
                : List.of("repos", name.get(0), name.get(1));
    }

    private static ApiPurpose purpose(String action, String permission) {
        return new ApiPurpose(action, "the permission \"" + permission + "\" (a classic token needs the scope repo)");
    }

    /** GitHub's own services have the API under another name. A server has REST and GraphQL below /api. */
    private static String root(ApiAddress address) {
        String given = address.apiUrl();
        if (given != null && given.matches("https://api\\.(github|[\\w-]+\\.ghe)\\.com")) {
            return given;
        }
        if (given == null && address.host().matches("(ssh\\.)?github\\.com|[\\w-]+\\.ghe\\.com")) {
            return "https://api." + address.host().replaceFirst("^ssh\\.(?=github)", "");
        }
        return address.site(address.segments().size(), "/api(/v3)?") + "/api";
    }

    @Override
    public HostLimits limits() {
        return LIMITS;
    }

    @Override
    PullRequest parse(JsonNode pull) {
        long number = number(pull, "/number");
        boolean merged = !text(pull, "/merged_at").isEmpty();
        return new PullRequest(
                number,
                merged
                        ? RequestState.MERGED
                        : text(pull, "/state").equals("open") ? RequestState.OPEN : RequestState.CLOSED,
                text(pull, "/title"),
                text(pull, "/body"),
                text(pull, "/head/ref"),
                text(pull, "/base/ref"),
                text(pull, "/head/sha"),
                "refs/pull/" + number + "/head",
                // Before the merge, this is a test merge.
                merged ? text(pull, "/merge_commit_sha") : "",
                differ(pull, "/head/repo/id", "/base/repo/id"),
                text(pull, "/user/login"),
                text(pull, "/html_url"),
                switch (mergeableState(pull)) {
                    case "clean", "unstable", "has_hooks" -> MergeReadiness.READY;
                    case "dirty" -> MergeReadiness.CONFLICT;
                    default -> MergeReadiness.NOT_YET;
                });
    }

    private static String mergeableState(JsonNode pull) {
        return pull.path("draft").asBoolean() ? "draft" : text(pull, "/mergeable_state");
    }

    @Override
    List<JsonNode> listOpen(String sourceBranch, String targetBranch) {
        return rest.list(
                rest.url(repository, "pulls")
                        .addQueryParameter("state", "open")
                        .addQueryParameter("head", owner + ":" + sourceBranch)
                        .addQueryParameter("base", targetBranch)
                        .addQueryParameter("per_page", "100"),
                READ);
    }

    @Override
    MergeAnswer sendMerge(PullRequest request, JsonNode pull, String squashMessage) {
        // GitHub would let an administrator's token merge past the branch's protection, without asking.
        if (request.readiness() != MergeReadiness.READY) {
            return notYet(
                    switch (mergeableState(pull)) {
                        case "dirty" -> "it has a conflict";
                        case "blocked" ->
                            "a required review or check is missing, or a rule restricts who may update "
                                    + request.targetBranch();
                        case "behind" -> "its branch must be up to date with " + request.targetBranch();
                        case "draft" -> "it is a draft";
                        default -> "it is still being checked";
                    });
        }
        // The repository, the branch's protection and rulesets each limit the methods, and a token may not read them
        // all.
        for (String method : List.of("merge", "squash", "rebase")) {
            ObjectNode body = Json.object().put("merge_method", method).put("sha", request.head());
            if (method.equals("squash")) {
                body.put("commit_title", subject(squashMessage)).put("commit_message", afterSubject(squashMessage));
            }
            HttpReply reply = rest.send("PUT", rest.url(repository, "pulls", request.number(), "merge"), body);
            String message = rest.message(reply);
            if (reply.status() != 405 || !OTHER_METHOD.matcher(message).find()) {
                boolean later = reply.status() == 409
                        || (reply.status() == 405 && !NEVER.matcher(message).find());
                return mergeAnswer(reply, later, MERGE);
            }
        }
        return new MergeAnswer(true, "GitHub allows no method of merging into " + request.targetBranch() + ".");
    }

    @Override
    List<PostedComment> comments(long number) {
        return rest
                .list(rest.url(repository, "issues", number, "comments").addQueryParameter("per_page", "100"), COMMENT)
                .stream()
                .map(each -> new PostedComment(List.of(text(each, "/id")), text(each, "/user/id"), text(each, "/body")))
                .toList();
    }

    /** A GitHub App may not read /user. */
    @Override
    String account() {
        JsonNode query = Json.object().put("query", "query { viewer { databaseId } }");
        HttpReply reply = rest.send("POST", rest.url(List.of("graphql")), query);
        return rest.require(reply, "/data/viewer/databaseId", COMMENT);
    }

    @Override
    void sendStatus(String commit, CommitStatus status) {
        JsonNode body = Json.object()
                .put("context", status.name())
                .put("state", status.word("pending", "success", "failure"))
                .put("description", status.description())
                .put("target_url", status.link(2_000).orElse(null));
        rest.call("POST", rest.url(repository, "statuses", commit), body, STATUS);
    }
}
