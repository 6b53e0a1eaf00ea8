package io.jenkins.plugins.gitopsapply.git;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import java.net.URL;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The address of a repository, in the form that Flux accepts.
 *
 * @param user empty where the URL names none
 * @param port -1 for the scheme's own
 */
@Restricted(NoExternalUse.class)
public record GitUrl(String scheme, String user, String host, int port, String path) {
    private static final Pattern SCP = Pattern.compile("(?:([^@/:]+)@)?([^@/:\\\\]{2,}):/?([^/].*)");
    private static final Pattern URL = Pattern.compile(
            "(https?|ssh)://(?:([^@/]+)@)?([\\w.-]+|\\[[0-9a-f:]+])(?::(\\d{1,5}))?(/[^\\s?#]+)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");
    private static final int SSH_PORT = 22;

    /** Also reads the short form {@code user@host:path}. */
    public static GitUrl parse(String argumentName, String text) {
        Matcher scp = SCP.matcher(text.strip());
        Matcher url = URL.matcher(
                !text.contains("://") && scp.matches()
                        ? "ssh://" + (scp.group(1) == null ? "" : scp.group(1) + "@") + scp.group(2) + "/"
                                + scp.group(3)
                        : text.strip());
        if (!url.matches()
                || !isHostAndPort(url.group(3), url.group(4))
                || STRAY_PERCENT.matcher(text).find()) {
            // The text is not repeated, since it may contain a token.
            throw Failure.invalid(
                    argument(argumentName) + " is not the URL of a Git repository.",
                    "Write https://HOST/PATH, ssh://USER@HOST[:PORT]/PATH or USER@HOST:PATH.");
        }
        var parsed = new GitUrl(
                url.group(1).toLowerCase(Locale.ROOT),
                requireNonNullElse(url.group(2), ""),
                url.group(3),
                Integer.parseInt(requireNonNullElse(url.group(4), "-1")),
                url.group(5));
        if (parsed.user.contains(":")) {
            throw Failure.invalid(
                    argument(argumentName) + " contains a password.",
                    "Remove it from the URL, and pass it as a credential.");
        }
        // Over HTTP, the part before the @ may be a token, and this URL is committed.
        return parsed.isSsh() ? parsed : parsed.withUser("");
    }

    private static boolean isHostAndPort(String host, @Nullable String port) {
        return HttpUrl.parse("https://" + host + (port == null ? "" : ":" + port)) != null;
    }

    public boolean isSsh() {
        return scheme.equals("ssh");
    }

    GitUrl withUser(String name) {
        return new GitUrl(scheme, name, host, port, path);
    }

    public String bareHost() {
        return host.replaceAll("[\\[\\]]", "");
    }

    /** The path as Git passes it to an SSH host. */
    public String sshPath() {
        return URLDecoder.decode(path.replace("+", "%2B").replaceFirst("^/~", "~"), UTF_8);
    }

    public int sshPort() {
        return port < 0 ? SSH_PORT : port;
    }

    /** The server's name in a known_hosts file. */
    public String knownAs() {
        return sshPort() == SSH_PORT ? bareHost() : "[" + bareHost() + "]:" + port;
    }

    /** See {@link #repository}. A text that is no such URL stands for itself. */
    public static String repositoryOf(String url) {
        try {
            return parse("url", url).repository();
        } catch (Failure e) {
            return url;
        }
    }

    /** The host and path, which are the same for one repository over any transport. */
    public String repository() {
        return host.toLowerCase(Locale.ROOT) + "/"
                + path.replaceFirst("(\\.git)?/*$", "").replaceFirst("^/", "");
    }

    @Override
    public String toString() {
        return scheme + "://" + (user.isEmpty() ? "" : user + "@") + host + (port < 0 ? "" : ":" + port) + path;
    }
}
