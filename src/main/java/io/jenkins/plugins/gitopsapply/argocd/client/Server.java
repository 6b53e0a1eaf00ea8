package io.jenkins.plugins.gitopsapply.argocd.client;

/**
 * What first contact learnt.
 *
 * @param url names the server in reports and digests
 * @param pages where its web interface is; the same, unless it is reached through Kubernetes
 * @param version empty in core mode where no image tells it
 * @param namespace Argo CD's own, where projects live and applications do by default
 * @param trackingLabel the label with which a parent application may mark its resources
 */
public record Server(
        String url,
        String pages,
        String version,
        String user,
        String namespace,
        boolean appsInAnyNamespace,
        String trackingLabel) {
    /** What Argo CD calls the cluster that it runs in. */
    public static final String IN_CLUSTER = "https://kubernetes.default.svc";

    /** Such as "Argo CD v3.4.3". */
    public String product() {
        return ("Argo CD " + version.replaceFirst("\\+.*", "")).strip();
    }
}
