package io.jenkins.plugins.gitopsapply.host;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import java.util.List;
import java.util.Set;
import okhttp3.Credentials;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.RecordedRequest;

/** Azure DevOps, with a space in the project's name. It merges in the background. */
final class AzureDevOpsStandIn extends StandInHost {
    private static final String GIT = " /org/My%20Shop/_apis/git";
    private static final String PULLS = GIT + "/repositories/config/pull[rR]equests";
    private static final String PULL = PULLS + "/(\\d+)";
    private static final String REPOSITORY_ID = "3411ebc1-d5aa-464f-9615-0b527bc66719";

    AzureDevOpsStandIn() {
        on(
                "GET /org/_apis/connectionData",
                call -> call.query("api-version").contains("-preview")
                        ? json(200, object("authenticatedUser.id", "id-" + OWN_ID))
                        : error(400, "The requested version of the resource is under preview."));
        on(
                "GET" + GIT + "/policy/configurations",
                call -> list(
                        onlySquashAfterApproval
                                        && call.query("repositoryId").equals(REPOSITORY_ID)
                                        && call.query("refName").equals("refs/heads/main")
                                ? List.of(
                                        object("isEnabled", false, "settings.allowRebase", true),
                                        object("isEnabled", true, "settings.allowSquash", true))
                                : List.of()));
        on(
                "GET" + PULLS,
                call -> list(pulls.stream()
                        .filter(pull ->
                                call.admits("searchCriteria.status", pull.word("active", "completed", "abandoned"))
                                        && call.admits("searchCriteria.sourceRefName", sourceRef(pull))
                                        && call.admits("searchCriteria.targetRefName", "refs/heads/" + pull.target))
                        .map(pull -> show(pull)
                                .put(
                                        "description",
                                        pull.description.substring(0, Math.min(400, pull.description.length()))))
                        .toList()));
        on("POST" + PULLS, this::create);
        on("GET" + PULL, call -> json(200, show(pull(call).read())));
        on("PATCH" + PULL, this::update);
        on(
                "GET" + PULL + "/threads",
                call -> list(pull(call).comments.stream()
                        .map(AzureDevOpsStandIn::show)
                        .toList()));
        on(
                "POST" + PULL + "/threads",
                call -> call.text("/comments/0/content").length() > 150_000
                        ? error(400, "A discussion comment cannot be longer than 150000 characters.")
                        : json(200, show(pull(call).comment(call, "/comments/0/content"))));
        on("PATCH" + PULL + "/threads/(\\d+)/comments/1", call -> {
            StoredComment comment = pull(call).find(call.path().group(2));
            if (comment.author != OWN_ID) {
                return error(403, "Only the comment's author can edit it.");
            }
            comment.text = call.text("/content");
            return json(200, show(comment).at("/comments/0"));
        });
        on("POST" + GIT + "/repositories/config/commits/(\\w{40})/statuses", call -> {
            if (!call.text("/state").matches("pending|succeeded|failed|error")) {
                return error(400, "The state is not valid.");
            }
            setStatus(call, call.text("/context/name"), call.text("/state"));
            return json(201, call.body());
        });
    }

    @Override
    synchronized MockResponse serve(RecordedRequest request) {
        if (requireNonNull(request.getRequestUrl()).queryParameter("api-version") == null) {
            return error(400, "No api-version was supplied for the request.");
        }
        MockResponse answer = super.serve(request);
        return answer.getStatus().contains(" 401 ") && !"Suppress".equals(request.getHeader("X-TFS-FedAuthRedirect"))
                ? new MockResponse().setResponseCode(203).setBody("<html>Sign In</html>")
                : answer;
    }

    private static MockResponse list(List<?> items) {
        return json(200, object("value", items, "count", items.size()));
    }

    private static String sourceRef(StoredPull pull) {
        return pull.fork ? "refs/pull/" + pull.number + "/source" : "refs/heads/" + pull.source;
    }

    private ObjectNode show(StoredPull pull) {
        ObjectNode shown = object(
                "pullRequestId",
                pull.number,
                "status",
                pull.word("active", "completed", "abandoned"),
                "repository.id",
                REPOSITORY_ID,
                "title",
                pull.title,
                "description",
                pull.description,
                "createdBy.displayName",
                "Jenkins",
                "isDraft",
                false,
                "sourceRefName",
                sourceRef(pull),
                "targetRefName",
                "refs/heads/" + pull.target,
                "mergeStatus",
                pull.merging != null ? "queued" : pull.conflict ? "conflicts" : "succeeded",
                "lastMergeSourceCommit.commitId",
                pull.head,
                "lastMergeCommit.commitId",
                pull.mergeCommit.isEmpty() ? commit("Test merge") : pull.mergeCommit);
        return pull.fork ? shown.set("forkSource", object("name", "refs/heads/" + pull.source)) : shown;
    }

    private static ObjectNode show(StoredComment comment) {
        return object(
                "id",
                comment.id,
                "isDeleted",
                false,
                "comments",
                List.of(object("id", 1, "content", comment.text, "author.id", "id-" + comment.author)));
    }

    private MockResponse create(ApiCall call) {
        String source = call.text("/sourceRefName").substring("refs/heads/".length());
        String target = call.text("/targetRefName").substring("refs/heads/".length());
        if (call.text("/description").length() > 4_000) {
            return error(400, "A description for a pull request must not be longer than 4000 characters.");
        }
        return duplicate(source, target).isPresent()
                ? error(409, "TF401179: An active pull request for the source and target branch already exists.")
                : json(201, show(open(source, target, call.text("/title"), call.text("/description"))));
    }

    private MockResponse update(ApiCall call) {
        StoredPull pull = pull(call);
        if (!pull.isOpen() || pull.merging != null) {
            return error(400, "TF401181: The pull request cannot be edited due to its state.");
        }
        if (call.text("/status").equals("completed")) {
            if (!call.text("/lastMergeSourceCommit/commitId").equals(pull.head)) {
                return error(409, "TF401192: The source branch has been modified since the last merge attempt.");
            }
            if (pull.lacksApproval()
                    || (onlySquashAfterApproval
                            && !call.text("/completionOptions/mergeStrategy").equals("squash"))) {
                return json(
                        403,
                        object(
                                "message",
                                "The pull request needs a minimum number of approvals (1).",
                                "typeKey",
                                "GitPullRequestUpdateRejectedByPolicyException"));
            }
            pull.merging = call.text("/completionOptions/mergeCommitMessage");
        } else if (call.text("/status").equals("abandoned")) {
            pull.state = RequestState.CLOSED;
        }
        pull.title = call.body().path("title").asText(pull.title);
        pull.description = call.body().path("description").asText(pull.description);
        return json(200, show(pull));
    }

    @Override
    MockResponse error(int status, String message) {
        return json(status, object("$id", "1", "message", message, "errorCode", 0));
    }

    /** A token that lacks a scope is treated as none. */
    @Override
    MockResponse denial() {
        return new MockResponse().setResponseCode(401);
    }

    @Override
    Set<String> authorizations(String token) {
        return Set.of(Credentials.basic("", token));
    }

    @Override
    GitCredential credential(String token) {
        return new GitCredential.Bearer(token);
    }

    @Override
    HostSettings settings() {
        return HostSettings.of(GitHostKind.AZURE_DEVOPS);
    }

    @Override
    String repositoryUrl() {
        return origin() + "/org/My%20Shop/_git/config";
    }
}
