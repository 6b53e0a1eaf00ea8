package io.jenkins.plugins.gitopsapply.review.source;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A repository's host and path, which are the same however its URL is spelled. */
@Restricted(NoExternalUse.class)
public record RepositoryName(String host, String path) {
    private static final Pattern PARTS =
            Pattern.compile("(?:[a-z+]+://(?:[^/]*@)?(\\[[^]]*]|[^/:]*)(?::\\d*)?|(?:[^/]*@)?([^/:]*):)(.*)");
    private static final Pattern OLD_AZURE_HOST = Pattern.compile("(?!vs-ssh\\.)(.+)\\.visualstudio\\.com");
    private static final String AZURE_HOST = "dev.azure.com";

    /** Argo CD takes URLs that Git is never given here, such as those with a password, and ignores letter case. */
    public static RepositoryName of(String url) {
        Matcher parts = PARTS.matcher(url.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            return new RepositoryName("", url);
        }
        String host = requireNonNullElse(parts.group(1), parts.group(2));
        String path = parts.group(3).replace("%20", " ").replaceAll("/+", "/").replaceAll("^[:/]+|(\\.git)?/?$", "");
        Matcher organisation = OLD_AZURE_HOST.matcher(host);
        if (organisation.matches()) {
            path = organisation.group(1) + "/" + path.replaceFirst("^defaultcollection/", "");
        }
        // Hosts have names of their own for SSH, and Bitbucket Data Center and Azure DevOps have paths of their own for
        // HTTPS.
        host = host.endsWith(".visualstudio.com") ? AZURE_HOST : host.replaceFirst("^(www|ssh|altssh)\\.", "");
        path = path.replaceFirst("^(.*/)?scm/([^/]+/[^/]+)$", "$2");
        if (host.equals(AZURE_HOST)) {
            path = path.replaceFirst("^v3/", "").replaceFirst("^([^/]+)/_git/([^/]+)$", "$1/$2/$2");
        }
        return new RepositoryName(host, path.replace("/_git/", "/"));
    }
}
