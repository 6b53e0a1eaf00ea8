package io.jenkins.plugins.gitopsapply.flux.render;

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
    private static final Duration PATIENCE = Duration.ofSeconds(12);

    private static final int MOST_REDIRECTS = 5;
    private static final String REMEDY =
            "Check the version. On a closed network, give a file or a mirror as manifests.";

    static HttpUrl url(String text) {
        HttpUrl url = HttpUrl.parse(text);
        if (url == null || !url.username().isEmpty()) {
            throw new Failure(
                    "manifests is not a URL, or holds a login.", "Use a plain URL, or download the file first.");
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

    /** Empty for any refusal, since object stores answer 403 for a file that they lack. */
    Optional<byte[]> find(HttpUrl url) {
        return Optional.of(follow(url)).filter(HttpReply::successful).map(HttpReply::bytes);
    }

    private HttpReply follow(HttpUrl start) {
        HttpUrl url = start;
        for (int i = 0; i <= MOST_REDIRECTS; i++) {
            HttpReply reply = send(url);
            HttpUrl next = reply.redirects() ? url.resolve(reply.header("Location")) : null;
            if (next == null || (url.isHttps() && !next.isHttps())) {
                return reply;
            }
            url = next;
        }
        throw new Failure(shown(start) + " redirects without end.", REMEDY);
    }

    HttpReply send(HttpUrl url) {
        var endpoint = new Endpoint(String.valueOf(url.resolve("/")), Tls.DEFAULT, Map.of(), proxy);
        return retry.briefly(() -> {
            HttpReply reply;
            try {
                reply = new Http(endpoint, retry.deadline()).send(new Request.Builder().url(url), PATIENCE);
            } catch (TransientFailure e) {
                throw new TransientFailure(
                        "Flux cannot be downloaded. " + e.explanation().cause(), REMEDY);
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
