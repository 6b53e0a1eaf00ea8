package io.jenkins.plugins.gitopsapply.argocd.client;

import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.PortForward;
import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Duration;
import okhttp3.HttpUrl;

/** The way to an API server that is not exposed: a port-forward to one of its Pods. */
final class ServerTunnel {
    private static final int PORT = 8080;
    private static final Cache<ArgoCdInstallation, String> SCHEMES = new Cache<>(Duration.ofMinutes(1));

    /** The Pod's certificate is usually self-signed, and the Kubernetes API, whose certificate is checked, chooses the Pod. */
    private static final Tls UNVERIFIED = new Tls(null, true, null, null);

    private final ArgoCdInstallation installation;
    private final Endpoint endpoint;
    private final RunContext context;
    private final Kubernetes kubernetes;

    ServerTunnel(ArgoCdInstallation installation, Endpoint endpoint, RunContext context) {
        this.installation = installation;
        this.endpoint = endpoint;
        this.context = context;
        this.kubernetes = installation.open(context);
    }

    String url() {
        return installation.url(kubernetes);
    }

    Http http() {
        return http(SCHEMES.get(installation, this::scheme));
    }

    /** The port serves TLS unless the server runs with --insecure. Asked in plain HTTP, it then redirects or refuses. */
    private String scheme() {
        HttpReply reply = ServerProbe.requestVersion(http("http"));
        return reply.redirects() || reply.status() == 400 ? "https" : "http";
    }

    private Http http(String scheme) {
        String url = scheme + "://" + installation.serverName() + ":" + PORT
                + HttpUrl.get(endpoint.url()).encodedPath();
        var pods = new PortForward.Target(
                installation.access(),
                installation.namespace(kubernetes),
                "app.kubernetes.io/name=" + installation.serverName(),
                PORT);
        return new Http(
                new Endpoint(url, UNVERIFIED, endpoint.headers(), null),
                context.deadline(),
                new PortForward(pods, kubernetes, context.deadline()));
    }
}
