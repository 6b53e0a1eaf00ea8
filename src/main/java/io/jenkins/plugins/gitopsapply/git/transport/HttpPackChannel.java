package io.jenkins.plugins.gitopsapply.git.transport;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.eclipse.jgit.transport.PacketLineIn;
import org.jspecify.annotations.Nullable;

/** Git's smart HTTP protocol on the shared client. */
final class HttpPackChannel implements PackChannel {
    private static final int MAX_QUOTED_LENGTH = 300;

    private final GitRemote remote;
    private final GitUrl url;
    private final Deadline deadline;
    private final Http http;

    HttpPackChannel(GitUrl url, GitRemote remote, Deadline deadline) {
        this.remote = remote;
        this.url = url;
        this.deadline = deadline;
        var tls = new Tls(remote.trust().caCertificate(), false, null, null);
        String origin = new GitUrl(url.scheme(), "", url.host(), url.port(), "").toString();
        this.http = new Http(new Endpoint(origin, tls, authorization(remote.credential()), remote.proxy()), deadline);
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
    public Exchange open(String service) throws IOException {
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
        return new HttpExchange(
                service, requireNonNull(refs.resolve("../" + service)), withoutHeader(body(reply, service)));
    }

    private static Request.Builder request(HttpUrl target) {
        return new Request.Builder().url(target).header("Git-Protocol", "version=2");
    }

    private static InputStream withoutHeader(InputStream body) throws IOException {
        var advertisement = new BufferedInputStream(body);
        advertisement.mark(Integer.MAX_VALUE);
        var lines = new PacketLineIn(advertisement);
        if (lines.readString().startsWith("# service=")) {
            lines.readString();
        } else {
            advertisement.reset();
        }
        return advertisement;
    }

    private InputStream body(HttpReply reply, String service) {
        if (reply.successful() && reply.header("Content-Type").startsWith("application/x-" + service)) {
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

    /** Looks like a pipe: what was written is posted once the last answer has been read to its end. */
    private final class HttpExchange extends InputStream implements Exchange {
        private final String service;
        private final HttpUrl target;
        private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
        private InputStream answer;

        HttpExchange(String service, HttpUrl target, InputStream advertisement) {
            this.service = service;
            this.target = target;
            this.answer = advertisement;
        }

        private InputStream answer() throws IOException {
            if (answer.available() == 0 && unsent.size() > 0) {
                Request.Builder request = request(target)
                        .header("Accept", "application/x-" + service + "-result")
                        .post(Http.body("application/x-" + service + "-request", unsent.toByteArray()));
                unsent.reset();
                answer = body(http.send(request, deadline.remaining()), service);
            }
            return answer;
        }

        @Override
        public int read() throws IOException {
            return answer().read();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return answer().read(buffer, offset, length);
        }

        @Override
        public InputStream input() {
            return this;
        }

        @Override
        public OutputStream output() {
            return unsent;
        }

        @Override
        public boolean stateless() {
            return true;
        }

        @Override
        public List<String> errorOutput() {
            return List.of();
        }

        /** Git ends an exchange with a flush packet, which needs no request of its own. */
        @Override
        public void close() {
            unsent.reset();
        }
    }
}
