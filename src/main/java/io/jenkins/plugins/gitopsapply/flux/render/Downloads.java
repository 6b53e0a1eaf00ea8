package io.jenkins.plugins.gitopsapply.flux.render;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** Anonymous downloads, which may therefore follow redirects to other hosts. */
record Downloads(@Nullable HttpProxy proxy, Retry retry) {
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(12);

    private static final int MAX_REDIRECTS = 5;
    private static final String REMEDY = "Check " + argument("version") + ". Without internet access, set "
            + argument("manifests") + " to a file or a mirror.";

    static HttpUrl url(String text) {
        HttpUrl url = HttpUrl.parse(text);
        if (url == null || !url.username().isEmpty()) {
            throw Failure.invalid(
                    argument("manifests") + " is not a valid URL, or contains a user name.",
                    "Use a URL without credentials, or download the file first.");
        }
        return url;
    }

    byte[] get(HttpUrl url) {
        HttpReply reply = follow(url);
        if (!reply.successful()) {
            throw new Failure(shown(url) + " cannot be downloaded: HTTP " + reply.status() + ".", REMEDY);
        }
        return reply.bytes();
    }

    /** Empty for any error status, since object stores answer 403 for a file that they lack. */
    Optional<byte[]> find(HttpUrl url) {
        return Optional.of(follow(url)).filter(HttpReply::successful).map(HttpReply::bytes);
    }

    private HttpReply follow(HttpUrl start) {
        HttpUrl url = start;
        for (int i = 0; i <= MAX_REDIRECTS; i++) {
            HttpReply reply = send(url);
            HttpUrl next = reply.redirects() ? url.resolve(reply.header("Location")) : null;
            if (next == null || (url.isHttps() && !next.isHttps())) {
                return reply;
            }
            url = next;
        }
        throw new Failure(shown(start) + " redirects too many times.", REMEDY);
    }

    HttpReply send(HttpUrl url) {
        var endpoint = new Endpoint(String.valueOf(url.resolve("/")), Tls.DEFAULT, Map.of(), proxy);
        return retry.briefly(() -> {
            HttpReply reply;
            try {
                reply = new Http(endpoint, retry.deadline()).send(new Request.Builder().url(url), REQUEST_TIMEOUT);
            } catch (TransientFailure e) {
                throw new TransientFailure(
                                "Flux cannot be downloaded. " + e.explanation().cause(), REMEDY)
                        .causedBy(e);
            }
            if (reply.unavailable()) {
                throw new TransientFailure(shown(url) + " is unavailable: HTTP " + reply.status() + ".", REMEDY);
            }
            return reply;
        });
    }

    /** A signed URL has its secret in the query. */
    private static HttpUrl shown(HttpUrl url) {
        return url.newBuilder().query(null).build();
    }
}
