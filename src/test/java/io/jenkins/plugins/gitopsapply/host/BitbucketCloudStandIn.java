package io.jenkins.plugins.gitopsapply.host;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import okhttp3.mockwebserver.MockResponse;

/** Bitbucket Cloud with enforced merge checks, called with a repository's access token. It merges in the background. */
final class BitbucketCloudStandIn extends StandInHost {
    private static final String REPOSITORY = " /2\\.0/repositories/shop/config";
    private static final String PULL = REPOSITORY + "/pullrequests/(\\d+)";
    private static final Pattern CONDITION = Pattern.compile("([\\w.]+) ?= ?(\"(?:[^\"\\\\]|\\\\.)*\")(?: AND |$)");

    BitbucketCloudStandIn() {
        on("GET /2\\.0/user", call -> error(403, "This API is not accessible by this authentication mechanism"));
        on("GET" + REPOSITORY + "/pullrequests", this::search);
        on("POST" + REPOSITORY + "/pullrequests", this::create);
        on("GET" + PULL, call -> {
            ObjectNode shown = show(pull(call).read());
            if (call.query("fields").contains("+destination.branch.default_merge_strategy")) {
                shown.withObject("/destination/branch")
                        .put("default_merge_strategy", onlySquashAfterApproval ? "squash" : "merge_commit");
            }
            return json(200, shown);
        });
        on("PUT" + PULL, call -> {
            StoredPull pull = pull(call);
            pull.title = call.text("/title");
            pull.description = call.text("/description");
            pull.reviewers = call.text("/reviewers/0/uuid").equals("{other}") ? 1 : 0;
            return json(200, show(pull));
        });
        on("POST" + PULL + "/merge", this::merge);
        on("POST" + PULL + "/decline", call -> {
            pull(call).state = RequestState.CLOSED;
            return json(200, show(pull(call)));
        });
        on(
                "GET" + PULL + "/comments",
                call -> paged(
                        call,
                        pull(call).comments.stream()
                                .map(BitbucketCloudStandIn::show)
                                .toList()));
        on("POST" + PULL + "/comments", call -> json(201, show(pull(call).comment(call, "/content/raw"))));
        on("PUT" + PULL + "/comments/(\\d+)", call -> {
            StoredComment comment = pull(call).find(call.path().group(2));
            if (comment.author != OWN_ID) {
                return error(403, "Forbidden");
            }
            comment.text = call.text("/content/raw");
            return json(200, show(comment));
        });
        on(
                "GET" + REPOSITORY + "/commit/(\\w+)",
                call -> messages.entrySet().stream()
                        .filter(commit -> commit.getKey().startsWith(call.path().group(1))
                                && !commit.getValue().equals("In a fork"))
                        .map(commit -> json(200, object("hash", commit.getKey())))
                        .findFirst()
                        .orElseGet(() -> error(404, "Commit not found")));
        on("POST" + REPOSITORY + "/commit/(\\w{40})/statuses/build", call -> {
            if (!call.text("/key").matches(".{1,40}")
                    || !call.text("/url").startsWith("http")
                    || !call.text("/state").matches("SUCCESSFUL|FAILED|INPROGRESS|STOPPED")) {
                return error(400, "Bad request");
            }
            setStatus(call, call.text("/key"), call.text("/state"));
            return json(201, call.body());
        });
    }

    private MockResponse paged(ApiCall call, List<?> items) {
        if (call.number("pagelen", 10) > 50) {
            return error(400, "Invalid pagelen");
        }
        int number = call.number("page", 1);
        ObjectNode page = object("values", page(items, (number - 1) * PAGE), "pagelen", PAGE);
        return json(200, number * PAGE < items.size() ? page.put("next", pageUrl(call, number + 1)) : page);
    }

    private MockResponse search(ApiCall call) {
        if (!CONDITION.matcher(call.query("q")).replaceAll("").isEmpty()) {
            return error(400, "Invalid filter query expression");
        }
        return paged(
                call,
                pulls.stream()
                        .map(this::show)
                        .filter(pull -> CONDITION
                                .matcher(call.query("q"))
                                .results()
                                .allMatch(condition -> pull.at(
                                                "/" + condition.group(1).replace('.', '/'))
                                        .equals(Json.parse(condition.group(2)))))
                        .map(pull -> pull.without("reviewers"))
                        .toList());
    }

    private ObjectNode show(StoredPull pull) {
        return object(
                "id",
                pull.number,
                "state",
                pull.word("OPEN", "MERGED", "DECLINED"),
                "title",
                pull.title,
                "summary.raw",
                pull.description,
                "author.display_name",
                "Jenkins",
                "draft",
                false,
                "updated_on",
                "2026-01-01T00:00:0" + pull.version,
                "reviewers",
                pull.reviewers == 0 ? List.of() : List.of(object("uuid", "{other}")),
                "source.branch.name",
                pull.source,
                "source.commit.hash",
                pull.head.substring(0, 12),
                "source.repository.uuid",
                pull.fork ? "{2}" : "{1}",
                "destination.branch.name",
                pull.target,
                "destination.repository.uuid",
                "{1}",
                "merge_commit",
                pull.mergeCommit.isEmpty() ? null : object("hash", pull.mergeCommit.substring(0, 12)),
                "links.html.href",
                origin() + "/shop/config/pull-requests/" + pull.number);
    }

    /** The other author is an app too. */
    private static ObjectNode show(StoredComment comment) {
        return object(
                "id",
                comment.id,
                "content.raw",
                comment.text,
                "deleted",
                false,
                "user.type",
                "app_user",
                "user.uuid",
                "{" + comment.author + "}");
    }

    /** A duplicate is answered with the open request. */
    private MockResponse create(ApiCall call) {
        String source = call.text("/source/branch/name");
        String target = call.text("/destination/branch/name");
        if (call.text("/title").length() > 255) {
            return error(400, "title: Ensure this value has at most 255 characters");
        }
        return json(
                201,
                show(duplicate(source, target)
                        .orElseGet(() -> open(source, target, call.text("/title"), call.text("/description")))));
    }

    private MockResponse merge(ApiCall call) {
        StoredPull pull = pull(call);
        if (!pull.isOpen()
                || call.text("/type").isEmpty()
                || (onlySquashAfterApproval && !call.text("/merge_strategy").equals("squash"))) {
            return error(400, "Bad request");
        }
        if (pull.conflict || pull.lacksApproval()) {
            return error(
                    400,
                    pull.conflict
                            ? "You can't merge until you resolve all merge conflicts."
                            : "1 failed merge check: at least 1 approval");
        }
        pull.merging = call.text("/message");
        return new MockResponse().setResponseCode(202).setHeader("Location", call.url() + "/task-status/1");
    }

    @Override
    MockResponse error(int status, String message) {
        return json(status, object("type", "error", "error.message", message));
    }

    /** It does not say how long to wait. */
    @Override
    MockResponse throttling(Duration pause) {
        return new MockResponse().setResponseCode(429).setBody("Rate limit for this resource has been exceeded");
    }

    @Override
    Set<String> authorizations(String token) {
        return Set.of("Bearer " + token);
    }

    @Override
    GitCredential credential(String token) {
        return new GitCredential.Password("x-token-auth", token);
    }

    @Override
    HostSettings settings() {
        return new HostSettings(GitHostKind.BITBUCKET_CLOUD, origin() + "/2.0", null, false);
    }

    @Override
    String repositoryUrl() {
        return origin() + "/shop/config.git";
    }
}
