package io.jenkins.plugins.gitopsapply.argocd.client;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.time.Duration;
import java.util.Locale;
import okhttp3.Request;

/** Finds out, quickly and before any credential of Argo CD's is sent, whether an address leads to its API. */
final class ServerProbe {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private ServerProbe() {}

    static HttpReply requestVersion(Http http) {
        return http.send(new Request.Builder().url(http.url("api", "version").build()), TIMEOUT);
    }

    /** @param starting whether an ingress may not have its route to the server yet */
    static String version(String url, Http http, boolean starting) {
        HttpReply reply = requestVersion(http);
        String version = Json.text(reply.json(), "/Version");
        if (!reply.successful() || version.isEmpty()) {
            Failure failure = diagnose(url, reply);
            throw starting && reply.status() == 404 ? new TransientFailure(failure) : failure;
        }
        return version;
    }

    private static Failure diagnose(String url, HttpReply reply) {
        String page = reply.text().toLowerCase(Locale.ROOT);
        String location = reply.header("Location").replaceFirst("[?#].*", "");
        String status = "HTTP " + reply.status();
        if (reply.unavailable()) {
            return new TransientFailure(
                    url + " answers " + status + ": Argo CD is not up behind it.",
                    "Check that argocd-server is running and that the ingress leads to it.");
        }
        if (url.startsWith("http:")
                && (location.matches("https:.*/api/version") || (reply.status() == 400 && page.contains("https")))) {
            return new Failure(url + " is a TLS port or redirects to one, but plain HTTP was used.", "Use https://.");
        }
        if (reply.status() == 400 && page.contains("ssl certificate")) {
            return new Failure(
                    url + " requires a client certificate that it trusts.",
                    "Configure a client certificate and its key.");
        }
        if (reply.status() == 407) {
            return new Failure(
                    "The proxy on the way to " + url + " refused the login.",
                    "Check the proxy's user name and password.");
        }
        if (location.endsWith("/api/version")) {
            return new Failure(
                    url + " redirects to " + location + ", and credentials never follow a redirect.",
                    "If that is the right server, use its address.");
        }
        boolean signInPage = reply.successful() && page.contains("<html") && !page.contains("<title>argo cd");
        if (reply.redirects() || signInPage || reply.status() == 401 || reply.status() == 403) {
            return new Failure(
                    url + " answers with a sign-in (SSO) page or gateway, not Argo CD's API (" + status
                            + (location.isEmpty() ? "" : ", to " + location) + ").",
                    "Send the header or client certificate that the gateway requires, or use an address that it does not protect.");
        }
        return new Failure(
                "There is no Argo CD API at " + url + "/api/version (" + status + ").",
                "Check the root path: the address must end in Argo CD's --rootpath if it has one, and in no path if not.");
    }
}
