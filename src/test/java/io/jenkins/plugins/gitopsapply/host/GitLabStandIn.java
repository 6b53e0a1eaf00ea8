package io.jenkins.plugins.gitopsapply.host;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import okhttp3.mockwebserver.MockResponse;

/** GitLab below a path, with a project in a subgroup that squashes or rebases, and then merges by fast-forward. */
final class GitLabStandIn extends StandInHost {
    private static final String PROJECT = " /gitlab/api/v4/projects/shop%2Fteam%2Fconfig";
    private static final String PULL = PROJECT + "/merge_requests/(\\d+)";
    private static final Pattern CLOSE_ACTION = Pattern.compile("(?md)^/close$");

    private final Set<String> knownBranches = new HashSet<>();

    GitLabStandIn() {
        on("GET" + PROJECT + "/repository/merge_base", call -> json(200, object("id", "0".repeat(40))));
        on("GET /gitlab/api/v4/user", call -> json(200, object("id", OWN_ID, "username", "project_1_bot")));
        on(
                "GET" + PROJECT + "/merge_requests",
                call -> linkedPage(
                        call,
                        pulls.stream()
                                .filter(pull -> call.admits("state", pull.word("opened", "merged", "closed"))
                                        && call.admits("source_branch", pull.source)
                                        && call.admits("target_branch", pull.target))
                                .map(this::show)
                                .toList()));
        on("POST" + PROJECT + "/merge_requests", this::create);
        on("GET" + PULL, call -> json(200, show(pull(call))));
        on("PUT" + PULL, this::update);
        on("PUT" + PULL + "/merge", this::merge);
        on(
                "GET" + PULL + "/notes",
                call -> linkedPage(
                        call,
                        pull(call).comments.stream().map(GitLabStandIn::show).toList()));
        on(
                "POST" + PULL + "/notes",
                call -> json(
                        201, show(runActions(pull(call), call.text("/body")).comment(call, "/body"))));
        on("PUT" + PULL + "/notes/(\\d+)", call -> {
            StoredComment comment =
                    runActions(pull(call), call.text("/body")).find(call.path().group(2));
            comment.text = call.text("/body");
            return json(200, show(comment));
        });
        on("POST" + PROJECT + "/statuses/(\\w{40})", this::status);
    }

    private static StoredPull runActions(StoredPull pull, String text) {
        if (CLOSE_ACTION.matcher(text.replace("\r", "")).find()) {
            pull.state = RequestState.CLOSED;
        }
        return pull;
    }

    private ObjectNode show(StoredPull pull) {
        return object(
                "id",
                9000 + pull.number,
                "iid",
                pull.number,
                "state",
                pull.word("opened", "merged", "closed"),
                "title",
                pull.title,
                "description",
                pull.description,
                "author.username",
                "project_1_bot",
                "source_branch",
                pull.source,
                "target_branch",
                pull.target,
                "source_project_id",
                pull.fork ? 2 : 1,
                "target_project_id",
                1,
                "sha",
                pull.head,
                "merge_commit_sha",
                null,
                "squash_commit_sha",
                pull.mergeCommit.isEmpty() || !onlySquashAfterApproval ? null : pull.mergeCommit,
                "squash",
                false,
                "squash_on_merge",
                onlySquashAfterApproval,
                "web_url",
                origin() + "/gitlab/shop/team/config/-/merge_requests/" + pull.number,
                "detailed_merge_status",
                !pull.isOpen()
                        ? "not_open"
                        : pull.conflict ? "conflict" : pull.lacksApproval() ? "not_approved" : "mergeable");
    }

    private static ObjectNode show(StoredComment comment) {
        return object("id", comment.id, "body", comment.text, "author.id", comment.author, "system", false);
    }

    private MockResponse create(ApiCall call) {
        String source = call.text("/source_branch");
        String target = call.text("/target_branch");
        if (knownBranches.add(source) && source.startsWith("just-pushed")) {
            return json(400, object("message.source_branch", List.of("does not exist")));
        }
        if (call.text("/title").length() > 255) {
            return json(400, object("message.title", List.of("is too long (maximum is 255 characters)")));
        }
        return duplicate(source, target).isPresent()
                ? json(
                        409,
                        object(
                                "message",
                                List.of("Another open merge request already exists for this source branch: !1")))
                : json(
                        201,
                        show(runActions(
                                open(source, target, call.text("/title"), call.text("/description")),
                                call.text("/description"))));
    }

    private MockResponse update(ApiCall call) {
        StoredPull pull = runActions(pull(call), call.text("/description"));
        pull.title = call.body().path("title").asText(pull.title);
        pull.description = call.body().path("description").asText(pull.description);
        if (call.text("/state_event").equals("close") && pull.isOpen()) {
            pull.state = RequestState.CLOSED;
        }
        return json(200, show(pull));
    }

    private MockResponse merge(ApiCall call) {
        StoredPull pull = pull(call);
        if (!pull.isOpen() || pull.conflict || pull.lacksApproval()) {
            return error(405, "405 Method Not Allowed");
        }
        if (call.body().has("sha") && !call.text("/sha").equals(pull.head)) {
            return error(409, "SHA does not match HEAD of source branch: " + pull.head);
        }
        if (onlySquashAfterApproval && !call.body().path("squash").asBoolean()) {
            return error(422, "Branch cannot be merged");
        }
        pull.merge(call.text("/squash_commit_message"));
        return json(200, show(pull));
    }

    private MockResponse status(ApiCall call) {
        String state = call.text("/state");
        if (!state.matches("pending|running|success|failed|canceled|skipped")) {
            return json(400, object("error", "state does not have a valid value"));
        }
        if (pulls.stream()
                .anyMatch(pull -> pull.fork && pull.head.equals(call.path().group(1)))) {
            return error(404, "404 References for commit Not Found");
        }
        if (call.text("/target_url").length() > 255) {
            return json(400, object("message.target_url", List.of("is too long (maximum is 255 characters)")));
        }
        if (state.equals("pending")
                && state.equals(statuses(call.path().group(1)).get(call.text("/name")))) {
            return error(
                    400,
                    "Cannot transition status via :enqueue from :pending (Reason(s): Status cannot transition via \"enqueue\")");
        }
        setStatus(call, call.text("/name"), state);
        return json(201, call.body());
    }

    @Override
    MockResponse error(int status, String message) {
        return json(status, object("message", message));
    }

    @Override
    MockResponse denial() {
        return json(
                403,
                object(
                        "error",
                        "insufficient_scope",
                        "error_description",
                        "The request requires higher privileges than provided by the access token.",
                        "scope",
                        "api"));
    }

    @Override
    MockResponse throttling(Duration pause) {
        return new MockResponse()
                .setResponseCode(429)
                .setHeader("Retry-After", pause.toSeconds())
                .setBody("Retry later\n");
    }

    @Override
    Set<String> authorizations(String token) {
        return Set.of("Bearer " + token);
    }

    @Override
    HostSettings settings() {
        return new HostSettings(GitHostKind.GITLAB, origin() + "/gitlab/api/v4", null, false);
    }

    @Override
    String repositoryUrl() {
        return origin() + "/gitlab/shop/team/config.git";
    }
}
