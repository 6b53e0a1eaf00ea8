package io.jenkins.plugins.gitopsapply.argocd.client;

import io.jenkins.plugins.gitopsapply.plan.Subject;

/**
 * What first contact learnt.
 *
 * @param url names the server in reports and digests
 * @param pages where its web interface is; the same, unless it is reached through Kubernetes
 * @param version empty in core mode where no image tells it
 * @param namespace Argo CD's own, where projects live and applications do by default
 * @param trackingLabel the label with which a parent application may mark its resources
 * @param configuredUrl the one in its own settings, which is the same by whatever address it is reached; may be empty
 */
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

    /** Names an object for the builds that take turns at writing it. Its namespace may not be known yet. */
    public String claim(String kind, String name) {
        return claim(configuredUrl, kind, name);
    }

    public static String claim(String configuredUrl, String kind, String name) {
        return new Subject(kind, name, null) + (configuredUrl.isEmpty() ? "" : " of " + configuredUrl);
    }

    /** Such as "Argo CD v3.4.3". */
    public String product() {
        return ("Argo CD " + version.replaceFirst("\\+.*", "")).strip();
    }
}
