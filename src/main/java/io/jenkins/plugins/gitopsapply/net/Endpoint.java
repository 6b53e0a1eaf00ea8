package io.jenkins.plugins.gitopsapply.net;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Where a server is and how to get there.
 *
 * @param url scheme, host, port and root path, with no slash at the end
 * @param headers sent with every request
 * @param listHeaders are sent too, once for each value, and are not secret
 */
@Restricted(NoExternalUse.class)
public record Endpoint(
        String url,
        Tls tls,
        Map<String, String> headers,
        @Nullable HttpProxy proxy,
        Map<String, List<String>> listHeaders)
        implements Serializable {
    public Endpoint {
        url = normalise(url);
        headers = Map.copyOf(headers);
        headers.forEach(Endpoint::checkHeader);
        listHeaders = Map.copyOf(listHeaders);
        listHeaders.forEach((name, values) -> values.forEach(value -> checkHeader(name, value)));
    }

    public Endpoint(String url, Tls tls, Map<String, String> headers, @Nullable HttpProxy proxy) {
        this(url, tls, headers, proxy, Map.of());
    }

    /** Accepts a URL, or {@code host:port} for HTTPS. */
    public static String normalise(String address) {
        String text = address.strip();
        HttpUrl url = HttpUrl.parse(text.contains("://") ? text : "https://" + text);
        if (text.contains("@")) {
            throw Failure.invalid(
                    "The server's URL contains a user name or password.", "Remove them, and pass them as credentials.");
        }
        if (url == null || url.query() != null || url.fragment() != null) {
            throw Failure.invalid(
                    "\"" + text + "\" is not a server's address.", "Write it as https://HOST[:PORT][/ROOT-PATH].");
        }
        return url.toString().replaceAll("/+$", "");
    }

    /** Headers from lines of the form {@code Name: value}. */
    public static Map<String, String> parseHeaders(List<String> lines) {
        var headers = new LinkedHashMap<String, String>();
        for (String line : lines) {
            int colon = line.indexOf(':');
            if (colon > 0) {
                headers.put(
                        line.substring(0, colon).strip(),
                        line.substring(colon + 1).strip());
            } else if (!line.isBlank()) {
                throw Failure.invalid("An extra header has no name.", "Write each as \"Name: value\".");
            }
        }
        headers.forEach(Endpoint::checkHeader);
        return headers;
    }

    private static void checkHeader(String name, String value) {
        if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || !value.matches("[\\t\\x20-\\x7e]*")) {
            throw Failure.invalid(
                    "An extra header contains a character that HTTP does not allow.",
                    "Use one line of ASCII for each header, with no space in its name.");
        }
    }

    /** The values that must never be shown. */
    public List<String> secrets() {
        // Masking a header such as "X-Stage: prod" would blank that word in every diff.
        Stream<String> secretHeaders = headers.entrySet().stream()
                .filter(header -> !header.getKey().equalsIgnoreCase("User-Agent"))
                .filter(header -> header.getValue().length() >= 16
                        || header.getKey().matches("(?i).*(auth|token|secret|key|cookie|pass).*"))
                .map(Map.Entry::getValue);
        return Stream.concat(secretHeaders, Stream.of(tls.key(), proxy == null ? null : proxy.password()))
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public String toString() {
        return url;
    }
}
