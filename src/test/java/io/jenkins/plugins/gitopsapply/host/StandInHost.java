package io.jenkins.plugins.gitopsapply.host;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.RecordedRequest;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** A repository in memory. Each subclass serves it as one host's documentation says, with pages of two items. */
abstract class StandInHost extends HostFixture {
    static final int PAGE = 2;
    static final int OWN_ID = 7;
    static final int OTHER_ID = 8;

    private static final AtomicInteger IDS = new AtomicInteger(100);

    final List<StoredPull> pulls = new CopyOnWriteArrayList<>();
    final Map<String, String> messages = new HashMap<>();
    boolean onlySquashAfterApproval;

    private final String token = Lab.unique("token");
    private final Map<String, String> heads = new HashMap<>();
    private final Map<String, Map<String, String>> statuses = new HashMap<>();
    private final Map<Pattern, Function<ApiCall, MockResponse>> routes = new LinkedHashMap<>();

    static final class StoredComment {
        final int id = IDS.incrementAndGet();
        final int author;
        String text;
        int version;

        StoredComment(int author, String text) {
            this.author = author;
            this.text = text;
        }
    }

    final class StoredPull {
        final long number = pulls.size() + 1L;
        final String source;
        final String target;
        final boolean fork;
        final List<StoredComment> comments = new ArrayList<>();
        String title = "Fork";
        String description = "";
        RequestState state = RequestState.OPEN;
        String head;
        String mergeCommit = "";
        int reviewers;
        int version;
        boolean conflict;
        /** The message of a merge that is going on in the background. */
        @Nullable
        String merging;

        private int readsWhileMerging;

        StoredPull(String source, String target, boolean fork) {
            this.source = source;
            this.target = target;
            this.fork = fork;
            this.head = fork ? commit("In a fork") : head(source);
        }

        boolean isOpen() {
            return state == RequestState.OPEN;
        }

        boolean lacksApproval() {
            return onlySquashAfterApproval && reviewers == 0;
        }

        String word(String open, String merged, String closed) {
            return isOpen() ? open : state == RequestState.MERGED ? merged : closed;
        }

        void merge(String message) {
            mergeCommit = commit(message);
            heads.put(target, mergeCommit);
            state = RequestState.MERGED;
            merging = null;
        }

        /** A merge in the background ends with the third read. */
        StoredPull read() {
            if (merging != null && ++readsWhileMerging == 3) {
                merge(merging);
            }
            return this;
        }

        StoredComment comment(ApiCall call, String pointer) {
            comments.add(new StoredComment(OWN_ID, call.text(pointer)));
            return comments.get(comments.size() - 1);
        }

        StoredComment find(String id) {
            return comments.stream()
                    .filter(each -> String.valueOf(each.id).equals(id))
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** @param path the route's groups */
    record ApiCall(RecordedRequest request, Matcher path, JsonNode body) {
        String text(String pointer) {
            return Json.text(body, pointer);
        }

        HttpUrl url() {
            return requireNonNull(request.getRequestUrl());
        }

        String query(String name) {
            return requireNonNullElse(url().queryParameter(name), "");
        }

        int number(String name, int otherwise) {
            return query(name).isEmpty() ? otherwise : Integer.parseInt(query(name));
        }

        /** Whether a filter is absent, or has this value. */
        boolean admits(String name, String value) {
            return query(name).isEmpty() || query(name).equals(value);
        }
    }

    StandInHost() {
        heads.put("main", commit("First"));
    }

    /** The Authorization headers that the host takes for a token. */
    abstract Set<String> authorizations(String token);

    abstract MockResponse error(int status, String message);

    /** The answer to a write with a token that may only read. */
    MockResponse denial() {
        return error(403, "Forbidden");
    }

    /** @param route a regular expression for the method and the encoded path, whose first group may be a request's number */
    final void on(String route, Function<ApiCall, MockResponse> answer) {
        routes.put(Pattern.compile(route), answer);
    }

    @Override
    synchronized MockResponse serve(RecordedRequest request) {
        String authorization = requireNonNullElse(request.getHeader("Authorization"), "");
        if (!authorizations(token).contains(authorization)) {
            if (!authorizations(readOnlyToken()).contains(authorization)) {
                return error(401, "Bad credentials");
            }
            if (!"GET".equals(request.getMethod())) {
                return denial();
            }
        }
        String line = request.getMethod() + " "
                + requireNonNull(request.getRequestUrl()).encodedPath();
        for (var route : routes.entrySet()) {
            Matcher path = route.getKey().matcher(line);
            if (path.matches()) {
                return route.getValue()
                        .apply(new ApiCall(
                                request, path, Json.parse(request.getBody().readUtf8())));
            }
        }
        return error(404, "Not Found");
    }

    /** An object from pairs of a dotted path and a value. */
    static ObjectNode object(@Nullable Object... pairs) {
        ObjectNode object = Json.object();
        for (int i = 0; i < pairs.length; i += 2) {
            String pointer = "/" + String.valueOf(pairs[i]).replace('.', '/');
            int last = pointer.lastIndexOf('/');
            Object value = pairs[i + 1];
            (last == 0 ? object : object.withObject(pointer.substring(0, last)))
                    .set(pointer.substring(last + 1), value == null ? object.nullNode() : Json.tree(value));
        }
        return object;
    }

    static MockResponse json(int status, Object body) {
        return new MockResponse()
                .setResponseCode(status)
                .setHeader("Content-Type", "application/json")
                .setBody(Json.write(body));
    }

    static List<?> page(List<?> items, int start) {
        return items.subList(Math.min(start, items.size()), Math.min(start + PAGE, items.size()));
    }

    /** A page of GitHub or GitLab. */
    static MockResponse linkedPage(ApiCall call, List<?> items) {
        int page = call.number("page", 1);
        MockResponse answer = json(200, page(items, (page - 1) * PAGE));
        String first = "<" + pageUrl(call, 1) + ">; rel=\"first\"";
        return answer.setHeader(
                "Link",
                page * PAGE < items.size() ? first + ", <" + pageUrl(call, page + 1) + ">; rel=\"next\"" : first);
    }

    static String pageUrl(ApiCall call, int page) {
        return call.url()
                .newBuilder()
                .setQueryParameter("page", String.valueOf(page))
                .toString();
    }

    final String commit(String message) {
        String hash =
                ByteString.encodeUtf8(token + IDS.incrementAndGet()).sha1().hex();
        messages.put(hash, message);
        return hash;
    }

    final StoredPull pull(ApiCall call) {
        return pull(Long.parseLong(call.path().group(1)));
    }

    private StoredPull pull(long number) {
        return pulls.get(Math.toIntExact(number) - 1);
    }

    final Optional<StoredPull> duplicate(String source, String target) {
        return pulls.stream()
                .filter(pull -> pull.isOpen() && !pull.fork && pull.source.equals(source) && pull.target.equals(target))
                .findFirst();
    }

    final StoredPull open(String source, String target, String title, String description) {
        var pull = new StoredPull(source, target, false);
        pull.title = title;
        pull.description = description;
        pulls.add(pull);
        return pull;
    }

    final void setStatus(ApiCall call, String name, String state) {
        statuses.computeIfAbsent(call.path().group(1), commit -> new HashMap<>())
                .put(name, state);
    }

    @Override
    final String token() {
        return token;
    }

    @Override
    final String readOnlyToken() {
        return "read-" + token;
    }

    @Override
    MockResponse throttling(Duration pause) {
        return error(429, "Too many requests").setHeader("Retry-After", pause.toSeconds());
    }

    @Override
    final synchronized String push(String branch) {
        String commit = commit("Change");
        heads.put(branch, commit);
        pulls.stream()
                .filter(pull -> pull.isOpen() && !pull.fork && pull.source.equals(branch))
                .forEach(pull -> {
                    pull.head = commit;
                    pull.version++;
                });
        return commit;
    }

    @Override
    final synchronized String head(String branch) {
        return requireNonNull(heads.get(branch), branch);
    }

    @Override
    final synchronized String messageOf(String commit) {
        return requireNonNull(messages.get(commit));
    }

    @Override
    final synchronized long openFromFork(String branch) {
        pulls.add(new StoredPull(branch, "main", true));
        return pulls.size();
    }

    @Override
    final synchronized long requestsFrom(String branch) {
        return pulls.stream()
                .filter(pull -> !pull.fork && pull.source.equals(branch))
                .count();
    }

    @Override
    final synchronized void allowOnlySquashAfterApproval() {
        onlySquashAfterApproval = true;
    }

    @Override
    final synchronized void approve(long number) {
        pull(number).reviewers++;
    }

    @Override
    final synchronized int reviewers(long number) {
        return pull(number).reviewers;
    }

    @Override
    final synchronized void makeConflict(long number) {
        pull(number).conflict = true;
    }

    @Override
    final synchronized void commentAsOther(long number, String text) {
        pull(number).comments.add(new StoredComment(OTHER_ID, text));
    }

    @Override
    final synchronized List<String> comments(long number) {
        return pull(number).comments.stream().map(comment -> comment.text).toList();
    }

    @Override
    final synchronized Map<String, String> statuses(String commit) {
        return Map.copyOf(statuses.getOrDefault(commit, Map.of()));
    }
}
