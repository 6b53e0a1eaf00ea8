package io.jenkins.plugins.gitopsapply.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import okhttp3.Credentials;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.RecordedRequest;

/** Bitbucket Data Center below a path, after its OpenAPI file of version 9.4. */
final class BitbucketDataCenterStandIn extends StandInHost {
    private static final String USER = "ci@example.com";
    private static final String REPOSITORY = " /bitbucket/rest/api/(?:1\\.0|latest)/projects/shop/repos/config";
    private static final String PULL = REPOSITORY + "/pull-requests/(\\d+)";

    BitbucketDataCenterStandIn() {
        on("GET" + REPOSITORY, call -> json(200, object("id", 1, "slug", "config")));
        on(
                "GET" + REPOSITORY + "/settings/pull-requests",
                call -> json(
                        200, object("mergeConfig.defaultStrategy.id", onlySquashAfterApproval ? "squash" : "no-ff")));
        on(
                "GET" + REPOSITORY + "/pull-requests",
                call -> paged(
                        call,
                        pulls.stream()
                                .filter(pull -> call.admits("state", pull.word("OPEN", "MERGED", "DECLINED")))
                                .filter(pull -> call.query("direction").equalsIgnoreCase("OUTGOING")
                                        ? !pull.fork && call.admits("at", "refs/heads/" + pull.source)
                                        : call.admits("at", "refs/heads/" + pull.target))
                                .map(this::show)
                                .toList()));
        on("POST" + REPOSITORY + "/pull-requests", this::create);
        on("GET" + PULL, call -> json(200, show(pull(call))));
        on("PUT" + PULL, this::update);
        on(
                "GET" + PULL + "/merge",
                call -> pull(call).isOpen()
                        ? json(200, mergeability(pull(call)))
                        : error(409, "The pull request is not open."));
        on("POST" + PULL + "/merge", this::merge);
        on("POST" + PULL + "/decline", call -> {
            if (isStale(call)) {
                return stale();
            }
            pull(call).state = RequestState.CLOSED;
            return json(200, show(pull(call)));
        });
        on("GET" + PULL + "/activities", call -> paged(call, activities(pull(call))));
        on(
                "POST" + PULL + "/comments",
                call -> call.text("/text").length() > 32_768
                        ? error(400, "Please enter a non-empty value less than 32768 characters")
                        : json(201, show(pull(call).comment(call, "/text"))));
        on("PUT" + PULL + "/comments/(\\d+)", this::edit);
        on("POST" + REPOSITORY + "/commits/(\\w{40})/builds", call -> {
            if (!call.text("/url").matches("http.{1,446}")
                    || !call.text("/state").matches("SUCCESSFUL|FAILED|INPROGRESS|CANCELLED|UNKNOWN")) {
                return error(400, "The build status is invalid.");
            }
            setStatus(call, call.text("/key"), call.text("/state"));
            return new MockResponse().setResponseCode(204);
        });
    }

    @Override
    synchronized MockResponse serve(RecordedRequest request) {
        return super.serve(request).setHeader("X-AUSERNAME", URLEncoder.encode(USER, UTF_8));
    }

    private static MockResponse paged(ApiCall call, List<?> items) {
        int start = call.number("start", 0);
        ObjectNode page = object(
                "values",
                page(items, start),
                "start",
                start,
                "limit",
                PAGE,
                "isLastPage",
                start + PAGE >= items.size());
        return json(200, start + PAGE < items.size() ? page.put("nextPageStart", start + PAGE) : page);
    }

    private ObjectNode show(StoredPull pull) {
        return object(
                "id",
                pull.number,
                "version",
                pull.version,
                "state",
                pull.word("OPEN", "MERGED", "DECLINED"),
                "title",
                pull.title,
                "description",
                pull.description,
                "author.user.name",
                USER,
                "reviewers",
                pull.reviewers == 0 ? List.of() : List.of(object("user.name", "other", "approved", true)),
                "fromRef.id",
                "refs/heads/" + pull.source,
                "fromRef.latestCommit",
                pull.head,
                "fromRef.repository.id",
                pull.fork ? 2 : 1,
                "toRef.id",
                "refs/heads/" + pull.target,
                "toRef.repository.id",
                1,
                "links.self",
                List.of(object(
                        "href", origin() + "/bitbucket/projects/SHOP/repos/config/pull-requests/" + pull.number)));
    }

    private static ObjectNode show(StoredComment comment) {
        return object(
                "id",
                comment.id,
                "version",
                comment.version,
                "text",
                comment.text,
                "author.name",
                comment.author == OWN_ID ? USER : "other");
    }

    /** Newest first. */
    private static List<ObjectNode> activities(StoredPull pull) {
        var activities = new ArrayList<>(List.of(object("action", "OPENED")));
        pull.comments.forEach(comment ->
                activities.add(0, object("action", "COMMENTED", "commentAction", "ADDED", "comment", show(comment))));
        if (pull.state == RequestState.MERGED) {
            activities.add(0, object("action", "MERGED", "commit.id", pull.mergeCommit));
        }
        return activities;
    }

    private static ObjectNode mergeability(StoredPull pull) {
        return object(
                "conflicted",
                pull.conflict,
                "outcome",
                pull.conflict ? "CONFLICTED" : "CLEAN",
                "vetoes",
                pull.lacksApproval() ? List.of(object("summaryMessage", "Requires approvals")) : List.of());
    }

    private MockResponse create(ApiCall call) {
        String source = call.text("/fromRef/id").substring("refs/heads/".length());
        String target = call.text("/toRef/id").substring("refs/heads/".length());
        if (call.text("/title").length() > 255 || call.text("/description").length() > 32_768) {
            return error(400, "The title or description is too long.");
        }
        return duplicate(source, target).isPresent()
                ? error(409, "Only one pull request may be open for a given source and target branch")
                : json(201, show(open(source, target, call.text("/title"), call.text("/description"))));
    }

    private boolean isStale(ApiCall call) {
        return !pull(call).isOpen()
                || call.number("version", call.body().path("version").asInt(-1)) != pull(call).version;
    }

    private MockResponse stale() {
        return error(409, "You are attempting to modify a pull request based on out-of-date information.");
    }

    private MockResponse update(ApiCall call) {
        if (isStale(call)) {
            return stale();
        }
        StoredPull pull = pull(call);
        pull.title = call.text("/title");
        pull.description = call.text("/description");
        pull.reviewers = call.text("/reviewers/0/user/name").equals("other") ? 1 : 0;
        pull.version++;
        return json(200, show(pull));
    }

    private MockResponse merge(ApiCall call) {
        StoredPull pull = pull(call);
        if (isStale(call)) {
            return stale();
        }
        if (pull.conflict || pull.lacksApproval()) {
            return json(
                    409,
                    object(
                            "errors",
                            List.of(mergeability(pull)
                                    .put(
                                            "message",
                                            pull.conflict
                                                    ? "The pull request has conflicts and cannot be merged."
                                                    : "Merging the pull request has been vetoed."))));
        }
        pull.merge(call.text("/message"));
        return json(200, show(pull));
    }

    private MockResponse edit(ApiCall call) {
        StoredComment comment = pull(call).find(call.path().group(2));
        if (comment.author != OWN_ID) {
            return denial();
        }
        if (call.body().path("version").asInt(-1) != comment.version) {
            return error(409, "You are attempting to modify a comment based on out-of-date information.");
        }
        comment.text = call.text("/text");
        comment.version++;
        return json(200, show(comment));
    }

    @Override
    MockResponse error(int status, String message) {
        return json(status, object("errors", List.of(object("context", null, "message", message))));
    }

    @Override
    MockResponse denial() {
        return error(401, "You are not permitted to access this resource");
    }

    @Override
    Set<String> authorizations(String token) {
        return Set.of("Bearer " + token, Credentials.basic(USER, token));
    }

    @Override
    GitCredential credential(String token) {
        return new GitCredential.Password(USER, token);
    }

    @Override
    HostSettings settings() {
        return HostSettings.of(GitHostKind.BITBUCKET_DATA_CENTER);
    }

    @Override
    String repositoryUrl() {
        return origin() + "/bitbucket/scm/shop/config.git";
    }
}
