package io.jenkins.plugins.gitopsapply.host;

import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Retry;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import okhttp3.mockwebserver.SocketPolicy;
import org.jspecify.annotations.Nullable;

/** A repository with a branch "main", behind a loopback server that injects faults. Its methods act as other people do. */
abstract class HostFixture implements Closeable {
    static final HostTrust PLAIN_HTTP = new HostTrust(null, true, "", false, List.of());

    private final MockWebServer server = new MockWebServer();
    private final AtomicReference<@Nullable MockResponse> nextAnswer = new AtomicReference<>();
    private final AtomicReference<@Nullable Function<Supplier<MockResponse>, MockResponse>> nextWrite =
            new AtomicReference<>();

    HostFixture() {
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                MockResponse given = nextAnswer.getAndSet(null);
                if (given != null) {
                    return given;
                }
                boolean writes = !"GET".equals(request.getMethod())
                        && !requireNonNull(request.getPath()).endsWith("/graphql");
                var fault = writes ? nextWrite.getAndSet(null) : null;
                return fault == null ? serve(request) : fault.apply(() -> serve(request));
            }
        });
        try {
            server.start(InetAddress.getLoopbackAddress(), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    abstract MockResponse serve(RecordedRequest request);

    abstract HostSettings settings();

    abstract String repositoryUrl();

    /** Of the repository's administrator, who could bypass a branch's protection and edit anyone's comment. */
    abstract String token();

    abstract String readOnlyToken();

    /** The host's answer when its rate limit is reached, and ends after this long. */
    abstract MockResponse throttling(Duration pause);

    /** Adds a commit to the branch, which is made from main if it is missing. */
    abstract String push(String branch);

    abstract String head(String branch);

    abstract String messageOf(String commit);

    abstract long openFromFork(String branch);

    /** Of this repository's own branches, in any state. */
    abstract long requestsFrom(String branch);

    abstract void allowOnlySquashAfterApproval();

    /** Someone else becomes a reviewer. */
    abstract void approve(long number);

    abstract int reviewers(long number);

    abstract void makeConflict(long number);

    abstract void commentAsOther(long number, String text);

    abstract List<String> comments(long number);

    /** The latest state of each name, in the host's words. */
    abstract Map<String, String> statuses(String commit);

    GitCredential credential(String token) {
        return new GitCredential.Password("jenkins", token);
    }

    final String origin() {
        return "http://127.0.0.1:" + server.getPort();
    }

    final PullRequests once(String token) {
        return settings().pullRequestsForPoll(remote(token), Deadline.after(Duration.ofMinutes(2)));
    }

    final PullRequests retrying() {
        return settings().pullRequests(remote(token()), new Retry(Deadline.after(Duration.ofMinutes(2)), status -> {}));
    }

    private GitRemote remote(String token) {
        return new GitRemote(repositoryUrl(), credential(token), PLAIN_HTTP, null);
    }

    final int requestCount() {
        return server.getRequestCount();
    }

    final void answerNext(MockResponse answer) {
        nextAnswer.set(answer);
    }

    /** The host carries it out, and the connection breaks. */
    final void loseAnswerToNextWrite() {
        nextWrite.set(write -> write.get().setSocketPolicy(SocketPolicy.DISCONNECT_AFTER_REQUEST));
    }

    final void beforeNextWrite(Runnable action) {
        nextWrite.set(write -> {
            action.run();
            return write.get();
        });
    }

    final boolean faultHappened() {
        return nextWrite.get() == null;
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
