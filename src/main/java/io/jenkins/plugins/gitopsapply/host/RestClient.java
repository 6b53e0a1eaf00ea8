package io.jenkins.plugins.gitopsapply.host;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** Single requests to a Git host's API, and its errors as failures. It follows no redirect and no link. */
final class RestClient {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int MOST_QUOTED = 400;
    private static final Pattern NEXT_LINK = Pattern.compile("<([^>]*)>\\s*;\\s*rel=\"next\"");
    /** Bitbucket Cloud's answer to work that took too long. */
    private static final int TOOK_TOO_LONG = 555;

    /**
     * What a request is for.
     *
     * @param action completes "could not …"
     * @param permission in the host's own words
     * @param loginHint a sentence for a refused login; may be empty
     */
    record ApiPurpose(String action, String permission, String loginHint) {
        ApiPurpose(String action, String permission) {
            this(action, permission, "");
        }
    }

    private final String product;
    private final String repository;
    private final Endpoint endpoint;
    private final Http http;
    private final Deadline deadline;
    private final String secret;

    RestClient(
            String product,
            ApiAddress address,
            ApiConnection connection,
            String root,
            String authorization,
            Map<String, String> headers) {
        this.product = product;
        this.repository = address.repository().repository();
        this.endpoint = connection.endpoint(root, authorization, headers);
        this.deadline = connection.deadline();
        this.secret = connection.secret().strip();
        this.http = new Http(endpoint, deadline).withCaArgument("gitCaCertificate");
    }

    String product() {
        return product;
    }

    /** Each segment is escaped. */
    HttpUrl.Builder url(List<String> base, Object... segments) {
        return http.url(Stream.concat(base.stream(), Stream.of(segments).map(String::valueOf))
                .toArray(String[]::new));
    }

    JsonNode get(HttpUrl.Builder url, ApiPurpose purpose) {
        return call("GET", url, null, purpose);
    }

    /** The body of a successful answer. */
    JsonNode call(String method, HttpUrl.Builder url, @Nullable JsonNode body, ApiPurpose purpose) {
        return body(send(method, url, body), purpose);
    }

    JsonNode body(HttpReply reply, ApiPurpose purpose) {
        JsonNode json = reply.json();
        if (!reply.successful() || (!json.isContainerNode() && !reply.text().isBlank())) {
            throw failure(reply, purpose);
        }
        return json;
    }

    /** A value that a successful answer must have. */
    String require(HttpReply reply, String pointer, ApiPurpose purpose) {
        String value = Json.text(body(reply, purpose), pointer);
        if (value.isEmpty()) {
            throw failure(reply, purpose);
        }
        return value;
    }

    /** Any answer but one that says to try again later. */
    HttpReply send(String method, HttpUrl.Builder url, @Nullable JsonNode body) {
        RateLimits.check(endpoint);
        deadline.check("calling " + product);
        HttpReply reply = http.send(
                new Request.Builder()
                        .url(url.build())
                        .method(method, body == null ? null : Http.body("application/json", Json.write(body))),
                PATIENCE);
        RateLimits.note(endpoint, reply);
        if (reply.unavailable() || reply.status() == 500 || reply.status() == TOOK_TOO_LONG) {
            throw new TransientFailure(
                    product + " at " + endpoint + " is unavailable (" + answer(reply) + ").", "Check the Git host.");
        }
        return reply;
    }

    /** The items of every page of a list whose pages name the next in a Link header. */
    List<JsonNode> list(HttpUrl.Builder first, ApiPurpose purpose) {
        return list(first, "", purpose, (url, reply) -> {
            Matcher link = NEXT_LINK.matcher(reply.header("Link"));
            return link.find() ? withQueryOf(link.group(1), url) : Optional.empty();
        });
    }

    /** @param next gives the URL of the page after this one */
    List<JsonNode> list(
            HttpUrl.Builder first,
            String itemsPointer,
            ApiPurpose purpose,
            BiFunction<HttpUrl, HttpReply, Optional<HttpUrl>> next) {
        var items = new ArrayList<JsonNode>();
        Optional<HttpUrl> page = Optional.of(first.build());
        for (int count = 0; page.isPresent(); count++) {
            if (count == InputLimit.PAGES.most()) {
                throw new Failure(
                        "Could not " + purpose.action() + ": " + product + " sent over " + InputLimit.PAGES + " pages.",
                        "Close the pull requests of " + repository + " that are no longer needed.");
            }
            HttpReply reply = send("GET", page.get().newBuilder(), null);
            JsonNode found = body(reply, purpose).at(itemsPointer);
            if (!found.isArray()) {
                throw failure(reply, purpose);
            }
            found.forEach(items::add);
            page = next.apply(page.get(), reply);
        }
        return items;
    }

    /** Only the query of a link is used, so the credential goes nowhere else, and a wrong public URL does no harm. */
    static Optional<HttpUrl> withQueryOf(String link, HttpUrl url) {
        return Optional.ofNullable(link.isEmpty() ? null : url.resolve(link))
                .map(next -> url.newBuilder().encodedQuery(next.encodedQuery()).build());
    }

    Failure failure(HttpReply reply, ApiPurpose purpose) {
        String cause = "Could not " + purpose.action() + " in " + repository + ": " + product;
        String answer = " (" + answer(reply) + ").";
        String permit = "Give the token " + purpose.permission() + ". Its account also needs access to the repository.";
        if (reply.redirects() || reply.successful()) {
            return new Failure(
                    cause + "'s API does not answer at " + endpoint + " (HTTP " + reply.status()
                            + (reply.redirects() ? ", a redirect)." : ", not the expected JSON)."),
                    "Use the repository's current URL. Check the kind of the Git host and " + argument("apiUrl") + ".");
        }
        return switch (reply.status()) {
            case 401 ->
                new Failure(
                        ErrorCode.ACCESS_DENIED,
                        cause + " refused the login" + answer,
                        ("Check that the token has not expired, and that it has " + purpose.permission() + ". "
                                        + purpose.loginHint())
                                .strip());
            case 403 -> new Failure(ErrorCode.ACCESS_DENIED, cause + " denied it" + answer, permit);
            case 404 ->
                new Failure(
                        cause + " did not find it, or hides it from this token" + answer,
                        permit + " Check the kind of the Git host and " + argument("apiUrl") + " too.");
            default -> new Failure(cause + " refused it" + answer, "Correct what the host names, and run it again.");
        };
    }

    private String answer(HttpReply reply) {
        String message = message(reply);
        return "HTTP " + reply.status() + (message.isEmpty() ? "" : ": " + message);
    }

    /** The host's words for an error, as one short line without a full stop. */
    String message(HttpReply reply) {
        String words = Json.scalars(reply.json()).entrySet().stream()
                .filter(field -> field.getKey()
                        .matches("/message(/.*)?|/error(_description|/message|/detail|/fields/.*)?"
                                + "|/errors/\\d+(/message|/vetoes/\\d+/summaryMessage)?"))
                .filter(field -> field.getValue().isTextual())
                .map(field -> field.getValue().asText().strip().replaceFirst("\\.$", ""))
                .filter(text -> !text.isEmpty())
                .distinct()
                .collect(Collectors.joining("; "));
        String masked = secret.isEmpty() ? words : words.replace(secret, "****");
        return HostApi.cut(masked.replaceAll("[\\s\\p{Cc}]+", " "), MOST_QUOTED);
    }
}
