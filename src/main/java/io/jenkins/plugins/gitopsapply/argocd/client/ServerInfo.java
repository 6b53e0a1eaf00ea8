package io.jenkins.plugins.gitopsapply.argocd.client;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a server says about itself and the user.
 *
 * @param url names the server in reports and digests
 * @param pages where its web interface is; the same, unless it is reached through Kubernetes
 * @param version empty in core mode where no image tells it
 * @param namespace Argo CD's own, where projects live and applications do by default
 * @param trackingLabel the label with which a parent application may mark its resources
 * @param configuredUrl the one in its own settings, which is the same by whatever address it is reached; may be empty
 */
@Restricted(NoExternalUse.class)
public record ServerInfo(
        String url,
        String pages,
        String version,
        String user,
        String namespace,
        boolean appsInAnyNamespace,
        String trackingLabel,
        String configuredUrl) {
    /** What Argo CD calls the cluster that it runs in. */
    public static final String IN_CLUSTER = "https://kubernetes.default.svc";

    private static final int OLDEST_MAJOR = 3;
    private static final int OLDEST_MINOR = 1;
    public static final String OLDEST_SUPPORTED = OLDEST_MAJOR + "." + OLDEST_MINOR;

    private static final Pattern RELEASE = Pattern.compile("v?(\\d{1,9})\\.(\\d{1,9})");

    /** False for a version that is not known. */
    public static boolean isBefore(String version, int major, int minor) {
        Matcher release = RELEASE.matcher(version);
        return release.lookingAt()
                && Arrays.compare(
                                new int[] {Integer.parseInt(release.group(1)), Integer.parseInt(release.group(2))},
                                new int[] {major, minor})
                        < 0;
    }

    public boolean isUnsupported() {
        return isBefore(version, OLDEST_MAJOR, OLDEST_MINOR);
    }

    /** Names an object for the lock that builds take before they write it. Its namespace may not be known yet. */
    public String lockName(String kind, String name) {
        return lockName(configuredUrl, kind, name);
    }

    public static String lockName(String configuredUrl, String kind, String name) {
        return new Subject(kind, name, null) + (configuredUrl.isEmpty() ? "" : " of " + configuredUrl);
    }

    /** Such as "Argo CD v3.4.3". */
    public String product() {
        return ("Argo CD " + version.replaceFirst("\\+.*", "")).strip();
    }
}
