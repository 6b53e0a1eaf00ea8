package io.jenkins.plugins.gitopsapply.promote.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.git.GitUrl;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The start of repositories' URLs, such as {@code https://git.example.com/shop}. A URL falls under it only with the same
 * scheme, host and port, and at a whole segment of the path.
 */
@Restricted(NoExternalUse.class)
public record UrlPrefix(String origin, List<String> segments) {
    /** A server may resolve these to a path outside the prefix. */
    private static final Pattern LEAVES_PATH =
            Pattern.compile("(?i)(^|/)(\\.|%2e){1,2}(;[^/]*)?(/|$)|%2f|%5c|%25|\\\\");

    public UrlPrefix {
        segments = List.copyOf(segments);
    }

    /** @param argumentName names the text in an error */
    public static UrlPrefix parse(String argumentName, String text) {
        // A prefix may lack the path that a repository's URL must have.
        String padding = "-";
        GitUrl url = GitUrl.parse(
                argumentName, text.strip().replaceFirst("/*$", text.strip().endsWith(":") ? padding : "/" + padding));
        List<String> segments = segments(url);
        return new UrlPrefix(origin(url), segments.subList(0, segments.size() - 1));
    }

    /** Of several things with a prefix, the one whose prefix is the longest that this URL falls under. */
    public static <T> Optional<T> longest(List<T> candidates, Function<T, UrlPrefix> prefix, GitUrl url) {
        return candidates.stream()
                .filter(candidate -> prefix.apply(candidate).covers(url))
                .max(Comparator.comparing(
                        candidate -> prefix.apply(candidate).segments.size()));
    }

    public boolean covers(GitUrl url) {
        List<String> path = segments(url);
        return origin.equals(origin(url))
                && !LEAVES_PATH.matcher(url.path()).find()
                && path.size() >= segments.size()
                && path.subList(0, segments.size()).equals(segments);
    }

    /**
     * Whether it covers the URL on a server that takes other spellings of a path for the same repository, as most do. That
     * is a reason to refuse a URL, never to give it a credential.
     */
    public boolean coversInAnySpelling(GitUrl url) {
        List<String> path = normalized(segments(url));
        List<String> start = normalized(segments);
        return origin.equals(origin(url))
                && path.size() >= start.size()
                && path.subList(0, start.size()).equals(start);
    }

    /** Java's web servers ignore what follows a semicolon in a segment. */
    private static List<String> normalized(List<String> segments) {
        return segments.stream()
                .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8)
                        .toLowerCase(Locale.ROOT)
                        .replaceFirst("(\\.git)*(;.*)?$", ""))
                .filter(segment -> !segment.isEmpty())
                .toList();
    }

    private static String origin(GitUrl url) {
        int port = url.isSsh() ? url.sshPort() : url.port() < 0 ? HttpUrl.defaultPort(url.scheme()) : url.port();
        return url.scheme() + "://" + url.host().toLowerCase(Locale.ROOT) + ":" + port;
    }

    private static List<String> segments(GitUrl url) {
        return Stream.of(url.path().split("/"))
                .filter(segment -> !segment.isEmpty())
                .map(segment -> segment.replaceFirst("\\.git$", ""))
                .toList();
    }
}
