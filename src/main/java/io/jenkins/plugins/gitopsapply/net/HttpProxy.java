package io.jenkins.plugins.gitopsapply.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.Serializable;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * An HTTP proxy, as plain values that can travel to an agent.
 *
 * @param bypass the hosts that are reached directly: each an IP address, a range of them, or a regular expression
 */
@Restricted(NoExternalUse.class)
public record HttpProxy(
        String host,
        int port,
        @Nullable String username,
        @Nullable String password,
        List<String> bypass) implements Serializable {
    private static final String LOOPBACK = "localhost|127\\.[0-9.]+|::1";

    public HttpProxy {
        bypass = List.copyOf(bypass);
    }

    /** A proxy from a URL such as {@code http://user:password@proxy:3128}. */
    public static HttpProxy parse(String url, List<String> bypass) {
        HttpUrl parsed = HttpUrl.parse(url.contains("://") ? url : "http://" + url);
        if (parsed == null || parsed.isHttps()) {
            throw Failure.invalid("The proxy's address is not an http:// URL.", "Write it as http://HOST:PORT.");
        }
        boolean anonymous = parsed.username().isEmpty();
        return new HttpProxy(
                parsed.host(),
                parsed.port(),
                anonymous ? null : parsed.username(),
                anonymous ? null : parsed.password(),
                bypass);
    }

    /** The proxy that {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} name for a URL, as Go reads them. */
    public static @Nullable HttpProxy fromEnvironment(Map<String, String> environment, String url) {
        String proxy = variable(environment, url.startsWith("http://") ? "HTTP_PROXY" : "HTTPS_PROXY");
        if (proxy.isEmpty()) {
            return null;
        }
        Stream<String> listed = Stream.of(variable(environment, "NO_PROXY").split("[,\\s]+"))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> entry.replaceFirst("^\\[(.+)](:\\d+)?$", "$1"))
                .map(entry -> AddressRange.parse(entry).isPresent() ? entry : namePattern(entry));
        return parse(proxy, Stream.concat(Stream.of(LOOPBACK), listed).toList());
    }

    /** The addresses and ranges in a list of hosts. */
    public static Stream<String> addressRanges(String hosts) {
        return Stream.of(hosts.split("[,|\\s]+"))
                .filter(entry -> AddressRange.parse(entry).isPresent());
    }

    private static String namePattern(String entry) {
        return entry.equals("*") ? ".*" : "(.*\\.)?" + Pattern.quote(entry.replaceAll("^\\*?\\.|:\\d+$", ""));
    }

    private static String variable(Map<String, String> environment, String name) {
        return environment
                .getOrDefault(name, environment.getOrDefault(name.toLowerCase(Locale.ROOT), ""))
                .strip();
    }

    public boolean serves(String target) {
        return bypass.stream()
                .noneMatch(each -> AddressRange.parse(each)
                        .map(range -> range.contains(target))
                        .orElseGet(() -> Pattern.compile(each, Pattern.CASE_INSENSITIVE)
                                .matcher(target)
                                .matches()));
    }

    public Proxy address() {
        return new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port));
    }

    /** The value of the {@code Proxy-Authorization} header. */
    public Optional<String> authorization() {
        return Optional.ofNullable(username)
                .map(name -> Credentials.basic(name, requireNonNullElse(password, ""), UTF_8));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
