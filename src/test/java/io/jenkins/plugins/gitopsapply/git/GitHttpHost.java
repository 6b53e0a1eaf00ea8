package io.jenkins.plugins.gitopsapply.git;

import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import okio.Buffer;

/** Real Git behind plain HTTP, with one version of the protocol. It records what it is asked. */
final class GitHttpHost implements Closeable {
    private final MockWebServer server = new MockWebServer();
    private final String path = "/" + Lab.unique("repository") + ".git";
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final AtomicLong bytesSent = new AtomicLong();

    GitHttpHost(SshRepository repository, int version) throws IOException {
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                requests.add(request.getMethod() + " " + service(request));
                MockResponse response = serve(repository, version, request);
                bytesSent.addAndGet(requireNonNull(response.getBody()).size());
                return response;
            }
        });
        server.start(InetAddress.getLoopbackAddress(), 0);
    }

    /** Clients with different tokens share no objects. */
    GitClient client(String token) {
        return Clients.of(url(), new GitCredential.Bearer(token));
    }

    String url() {
        return "http://127.0.0.1:" + server.getPort() + path;
    }

    /** Those since the last call, such as {@code POST upload-pack}. */
    List<String> takeRequests() {
        List<String> taken = List.copyOf(requests);
        requests.clear();
        return taken;
    }

    long takeBytesSent() {
        return bytesSent.getAndSet(0);
    }

    static MockResponse serve(SshRepository repository, int version, RecordedRequest request) {
        boolean advertise = "GET".equals(request.getMethod());
        try {
            var command = new ProcessBuilder(
                    "git",
                    service(request),
                    "--stateless-rpc",
                    advertise ? "--advertise-refs" : "--no-advertise-refs",
                    repository.folder().toString());
            command.environment().put("GIT_PROTOCOL", "version=" + version);
            Process git = command.redirectError(ProcessBuilder.Redirect.DISCARD).start();
            try (OutputStream input = git.getOutputStream()) {
                request.getBody().writeTo(input);
            }
            return new MockResponse()
                    .setHeader(
                            "Content-Type",
                            "application/x-git-" + service(request) + (advertise ? "-advertisement" : "-result"))
                    .setBody(new Buffer().readFrom(git.getInputStream()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String service(RecordedRequest request) {
        return requireNonNull(request.getPath()).replaceFirst(".*git-", "");
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
