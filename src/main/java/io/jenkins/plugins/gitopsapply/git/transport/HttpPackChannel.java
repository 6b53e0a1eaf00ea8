package io.jenkins.plugins.gitopsapply.git.transport;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okio.Buffer;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** Git's smart HTTP protocol on the shared client. */
final class HttpPackChannel implements PackChannel {
    private static final int MAX_QUOTED_LENGTH = 300;

    /** Version 2 of the protocol advertises only capabilities, which spares later clients that request. */
    private static final Cache<GitRemote, Discovery> DISCOVERED = new Cache<>(Duration.ofMinutes(10));

    private final GitRemote remote;
    private final GitUrl url;
    private final Http http;
    private volatile boolean answered;

    HttpPackChannel(GitUrl url, GitRemote remote, Deadline deadline) {
        this.remote = remote;
        this.url = url;
        var tls = new Tls(remote.trust().caCertificate(), false, null, null);
        String origin = new GitUrl(url.scheme(), "", url.host(), url.port(), "").toString();
        this.http = new Http(new Endpoint(origin, tls, authorization(remote.credential()), remote.proxy()), deadline)
                .withCaArgument("gitCaCertificate");
    }

    private static Map<String, String> authorization(@Nullable GitCredential credential) {
        if (credential instanceof GitCredential.Password login) {
            return Map.of("Authorization", Credentials.basic(login.username(), login.password(), UTF_8));
        }
        return credential instanceof GitCredential.Bearer bearer
                ? Map.of("Authorization", "Bearer " + bearer.token().strip())
                : Map.of();
    }

    @Override
    public boolean hasAnswered() {
        return answered;
    }

    @Override
    public Exchange open(String service) throws IOException {
        Optional<Discovery> known = service.equals(FETCH) ? DISCOVERED.find(remote) : Optional.empty();
        return new HttpExchange(service, known.isPresent() ? known.get() : discover(service));
    }

    private Discovery discover(String service) throws IOException {
        HttpUrl refs = HttpUrl.get(url.toString().replaceFirst("/*$", "") + "/info/refs?service=" + service);
        HttpReply reply = http.send(request(refs), FIRST_RESPONSE_TIMEOUT);
        // GitLab redirects a URL without ".git" to the one with it. The credential is sent to no other server.
        HttpUrl moved = reply.redirects() ? refs.resolve(reply.header("Location")) : null;
        if (moved != null
                && Objects.equals(moved.resolve("/"), refs.resolve("/"))
                && moved.encodedPath().endsWith("/info/refs")) {
            refs = moved;
            reply = http.send(request(refs), FIRST_RESPONSE_TIMEOUT);
        }
        var found = new Discovery(
                requireNonNull(refs.resolve("../" + service)),
                ByteString.of(body(reply, service).readAllBytes()));
        if (service.equals(FETCH) && Advertisement.read(found.advertisement()).version2()) {
            DISCOVERED.put(remote, found);
        }
        return found;
    }

    private static Request.Builder request(HttpUrl target) {
        return new Request.Builder().url(target).header("Git-Protocol", "version=2");
    }

    private InputStream body(HttpReply reply, String service) {
        if (reply.successful() && reply.header("Content-Type").startsWith("application/x-" + service)) {
            answered = true;
            return reply.stream();
        }
        boolean quotable = reply.header("Content-Type").startsWith("text/plain")
                && reply.text().length() < MAX_QUOTED_LENGTH;
        String answer =
                "HTTP " + reply.status() + (quotable ? ": " + reply.text().strip() : "");
        String access = service.equals(PUSH) ? "write" : "read";
        if (reply.unavailable() || reply.status() == 500) {
            throw new TransientFailure(url + " is unavailable (" + answer + ").", "Check the Git host.");
        }
        throw switch (reply.status()) {
            case 401 -> new Failure(ErrorCode.ACCESS_DENIED, url + " refused the login (" + answer + ").", loginHint());
            case 403 ->
                new Failure(
                        ErrorCode.ACCESS_DENIED,
                        url + " denied " + access + " access (" + answer + ").",
                        "Give the credential " + access + " permission on the repository.");
            case 404 ->
                new Failure(
                        url + " does not exist, or this credential may not see it (" + answer + ").",
                        "Check the URL. Create the repository first; it may be empty.");
            default ->
                new Failure(
                        url + " does not answer as a Git repository ("
                                + (reply.redirects() ? "it redirects to " + reply.header("Location") : answer) + ").",
                        "Use the repository's current clone URL.");
        };
    }

    private String loginHint() {
        if (remote.credential() instanceof GitCredential.Password login) {
            return login.username().contains("@")
                    ? "Check the password or token. For a Bitbucket API token the user is x-bitbucket-api-token-auth, not an e-mail address."
                    : "Check the user name and the password or token.";
        }
        return remote.credential() == null
                ? "Set " + argument("gitCredentialsId") + "."
                : "Check the token. GitHub and GitLab accept a token as a password with a user name, not as a bearer token.";
    }

    /** Where a service takes requests, and what it advertised. */
    private record Discovery(HttpUrl target, ByteString body) {
        InputStream advertisement() {
            return new Buffer().write(body).inputStream();
        }
    }

    private final class HttpExchange implements Exchange {
        private final String service;
        private final Discovery discovery;

        HttpExchange(String service, Discovery discovery) {
            this.service = service;
            this.discovery = discovery;
        }

        @Override
        public InputStream advertisement() {
            return discovery.advertisement();
        }

        @Override
        public InputStream request(byte[] body, Duration patience, Supplier<Failure> tooLarge) {
            Request.Builder request = HttpPackChannel.request(discovery.target())
                    .header("Accept", "application/x-" + service + "-result")
                    .post(Http.body("application/x-" + service + "-request", body));
            return body(http.send(request, patience, InputLimit.FETCH, tooLarge), service);
        }

        @Override
        public boolean stateless() {
            return true;
        }

        @Override
        public List<String> errorOutput() {
            return List.of();
        }

        /** An exchange is closed after an error, which may mean that the host has changed. */
        @Override
        public void close() {
            DISCOVERED.forget(remote, discovery);
        }
    }
}
