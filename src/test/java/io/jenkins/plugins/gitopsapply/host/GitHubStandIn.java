package io.jenkins.plugins.gitopsapply.host;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Set;
import okhttp3.mockwebserver.MockResponse;

/** GitHub Enterprise Server, called by a GitHub App. */
final class GitHubStandIn extends StandInHost {
    private static final String REPOSITORY = " /api/v3/repos/shop/config";
    private static final String PULL = REPOSITORY + "/pulls/(\\d+)";

    GitHubStandIn() {
        on("GET /api/v3/user", call -> denial());
        on(
                "POST /api/graphql",
                call -> json(
                        200,
                        call.text("/query").matches("query \\{ viewer \\{ databaseId } }")
                                ? object("data.viewer.databaseId", OWN_ID)
                                : object("errors", List.of(object("message", "Parse error")))));
        on(
                "GET" + REPOSITORY + "/pulls",
                call -> linkedPage(
                        call,
                        pulls.stream()
                                .filter(pull -> call.admits("state", pull.word("open", "closed", "closed"))
                                        && call.admits("head", (pull.fork ? "other:" : "shop:") + pull.source)
                                        && call.admits("base", pull.target))
                                .map(pull -> show(call, pull).without(List.of("merged", "mergeable_state")))
                                .toList()));
        on("POST" + REPOSITORY + "/pulls", this::create);
        on("GET" + PULL, call -> json(200, show(call, pull(call))));
        on("PATCH" + PULL, this::update);
        on("PUT" + PULL + "/merge", this::merge);
        on(
                "GET" + REPOSITORY + "/issues/(\\d+)/comments",
                call -> linkedPage(
                        call,
                        pull(call).comments.stream().map(GitHubStandIn::show).toList()));
        on(
                "POST" + REPOSITORY + "/issues/(\\d+)/comments",
                call -> call.text("/body").length() > 65_536
                        ? invalid("Body is too long (maximum is 65536 characters)")
                        : json(201, show(pull(call).comment(call, "/body"))));
        on("PATCH" + REPOSITORY + "/issues/comments/(\\d+)", call -> {
            StoredComment comment = pulls.stream()
                    .flatMap(pull -> pull.comments.stream())
                    .filter(each -> each.id == Integer.parseInt(call.path().group(1)))
                    .findFirst()
                    .orElseThrow();
            comment.text = call.text("/body");
            return json(200, show(comment));
        });
        on("POST" + REPOSITORY + "/statuses/(\\w{40})", this::status);
    }

    private ObjectNode show(ApiCall call, StoredPull pull) {
        boolean merged = pull.state == RequestState.MERGED;
        ObjectNode shown = object(
                "id",
                9000 + pull.number,
                "number",
                pull.number,
                "state",
                pull.word("open", "closed", "closed"),
                "title",
                pull.title,
                "body",
                pull.description.isEmpty() ? null : pull.description,
                "user.login",
                "deploy[bot]",
                "html_url",
                origin() + "/shop/config/pull/" + pull.number,
                "draft",
                false,
                "head.ref",
                pull.source,
                "head.sha",
                pull.head,
                "head.repo",
                pull.fork ? null : object("id", 1),
                "base.ref",
                pull.target,
                "base.repo.id",
                1,
                "merged",
                merged,
                "merged_at",
                merged ? "2026-01-01T00:00:00Z" : null,
                "mergeable_state",
                !pull.isOpen() ? "unknown" : pull.conflict ? "dirty" : pull.lacksApproval() ? "blocked" : "clean");
        return "2022-11-28".equals(call.request().getHeader("X-GitHub-Api-Version"))
                ? shown.put("merge_commit_sha", merged ? pull.mergeCommit : commit("Test merge"))
                : shown;
    }

    private static ObjectNode show(StoredComment comment) {
        return object("id", comment.id, "body", comment.text, "user.id", comment.author);
    }

    private MockResponse create(ApiCall call) {
        if (call.text("/body").length() > 65_536 || call.text("/title").length() > 256) {
            return invalid("body or title is too long");
        }
        return duplicate(call.text("/head"), call.text("/base")).isPresent()
                ? invalid("A pull request already exists for shop:" + call.text("/head") + ".")
                : json(
                        201,
                        show(
                                call,
                                open(call.text("/head"), call.text("/base"), call.text("/title"), call.text("/body"))));
    }

    private MockResponse update(ApiCall call) {
        StoredPull pull = pull(call);
        pull.title = call.body().path("title").asText(pull.title);
        pull.description = call.body().path("body").asText(pull.description);
        if (call.text("/state").equals("closed") && pull.isOpen()) {
            pull.state = RequestState.CLOSED;
        }
        return json(200, show(call, pull));
    }

    /** A missing approval does not stop an administrator. */
    private MockResponse merge(ApiCall call) {
        StoredPull pull = pull(call);
        if (!pull.isOpen() || pull.conflict) {
            return error(405, "Pull Request is not mergeable");
        }
        if (onlySquashAfterApproval && !call.text("/merge_method").equals("squash")) {
            return error(405, "Merge commits are not allowed on this repository.");
        }
        if (call.body().has("sha") && !call.text("/sha").equals(pull.head)) {
            return error(409, "Head branch was modified. Review and try the merge again.");
        }
        pull.merge(call.text("/commit_title") + "\n\n" + call.text("/commit_message"));
        return json(
                200, object("sha", pull.mergeCommit, "merged", true, "message", "Pull Request successfully merged"));
    }

    private MockResponse status(ApiCall call) {
        String description = call.text("/description");
        if (description.length() > 140 || description.chars().anyMatch(each -> Character.isSurrogate((char) each))) {
            return invalid("description is too long, or has 4-byte Unicode");
        }
        if (!call.text("/state").matches("error|failure|pending|success")) {
            return invalid("state is not included in the list");
        }
        setStatus(call, call.text("/context"), call.text("/state"));
        return json(201, call.body());
    }

    private static MockResponse invalid(String message) {
        return json(
                422,
                object(
                        "message",
                        "Validation Failed",
                        "errors",
                        List.of(object("code", "custom", "message", message))));
    }

    @Override
    MockResponse error(int status, String message) {
        return json(status, object("message", message, "documentation_url", "https://docs.github.com/rest"));
    }

    @Override
    MockResponse denial() {
        return error(403, "Resource not accessible by integration").setHeader("x-ratelimit-remaining", 4999);
    }

    /** Its clock is a day behind. */
    @Override
    MockResponse throttling(Duration pause) {
        Instant now = Instant.now().minus(Duration.ofDays(1));
        return error(403, "API rate limit exceeded for installation ID 1.")
                .setHeader("Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(now.atOffset(ZoneOffset.UTC)))
                .setHeader("x-ratelimit-remaining", 0)
                .setHeader("x-ratelimit-reset", now.plus(pause).getEpochSecond());
    }

    @Override
    Set<String> authorizations(String token) {
        return Set.of("Bearer " + token, "token " + token);
    }

    @Override
    HostSettings settings() {
        return HostSettings.of(GitHostKind.GITHUB);
    }

    @Override
    String repositoryUrl() {
        return origin() + "/shop/config.git";
    }
}
