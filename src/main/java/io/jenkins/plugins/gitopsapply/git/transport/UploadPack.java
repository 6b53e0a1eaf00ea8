package io.jenkins.plugins.gitopsapply.git.transport;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import okio.Buffer;
import org.eclipse.jgit.transport.PacketLineOut;
import org.jspecify.annotations.Nullable;

/** The host's service for fetching. One exchange takes request after request where the protocol allows that. */
final class UploadPack {
    private final PackChannel channel;
    private final GitUrl url;
    private final Deadline deadline;
    private final Lock lock = new ReentrantLock();
    private @Nullable OpenExchange open;
    private boolean sentCommits;
    private @Nullable Future<?> idleTimer;
    private volatile @Nullable Advertisement advertised;

    UploadPack(PackChannel channel, GitUrl url, Deadline deadline) {
        this.channel = channel;
        this.url = url;
        this.deadline = deadline;
    }

    Advertisement capabilities() {
        Advertisement known = advertised;
        return known != null ? known : call(any -> true, OpenExchange::advertisement);
    }

    /** Has at least those of the named refs that exist. */
    Map<String, RemoteRef> refs(List<String> names) {
        // A process reads the refs only once, and the first version of the protocol lists them only when it starts.
        return call(old -> old.advertisement.version2() && old.exchange.stateless(), current -> {
            if (!current.advertisement.version2()) {
                return current.advertisement.refs();
            }
            var body = new ByteArrayOutputStream();
            var out = new PacketLineOut(body);
            out.writeString("command=ls-refs\n");
            out.writeDelim();
            out.writeString("symrefs\n");
            for (String name : names) {
                out.writeString("ref-prefix " + name + "\n");
            }
            out.end();
            var refs = new HashMap<String, RemoteRef>();
            new PacketReader(current.exchange.request(
                            body.toByteArray(), PackChannel.FIRST_RESPONSE_TIMEOUT, () -> tooLarge(true)))
                    .lines()
                    .forEach(line -> RemoteRef.addTo(refs, line));
            return refs;
        });
    }

    /** The pack, read to its end. */
    InputStream fetch(FetchRequest request) {
        // A process remembers where it cut the history off, so only files are asked of one that has sent commits.
        return call(old -> old.exchange.stateless() || !sentCommits || request.depth() == 0, current -> {
            sentCommits |= request.depth() > 0;
            Supplier<Failure> tooLarge = () -> tooLarge(current.advertisement.canFilter());
            Buffer pack = new PacketReader(current.exchange.request(
                            request.encode(current.advertisement), deadline.remaining(), tooLarge))
                    .sideBand(new Buffer(), tooLarge);
            if (!current.advertisement.version2() && !current.exchange.stateless()) {
                close();
            }
            return pack.inputStream();
        });
    }

    /** The size is limited because what is fetched is kept in memory. */
    private Failure tooLarge(boolean canFilter) {
        String limit = " larger than the limit of " + InputLimit.FETCH + ", compressed.";
        return canFilter
                ? new Failure("What this run reads from " + url + " is" + limit, "Keep large files in another folder.")
                : new Failure(
                        url + " cannot filter a fetch (partial clone), so it sends all files of the branch. They are"
                                + limit,
                        "Set uploadpack.allowFilter and uploadpack.allowAnySHA1InWant on the Git host, or keep large files in another repository or branch.");
    }

    /** @param reusable whether the exchange that is still open can take this command */
    private <T> T call(Predicate<OpenExchange> reusable, UploadCommand<T> command) {
        String what = "the fetch from " + url;
        return RemoteRepository.call(PackChannel.FETCH, url, what, deadline, () -> {
            lock.lockInterruptibly();
            try {
                if (open != null && !reusable.test(open)) {
                    close();
                }
                return run(what, command);
            } finally {
                lock.unlock();
            }
        });
    }

    private <T> T run(String what, UploadCommand<T> command) throws IOException {
        if (idleTimer != null) {
            idleTimer.cancel(false);
        }
        OpenExchange current = open;
        PackChannel.Exchange exchange = current == null ? channel.open(PackChannel.FETCH) : current.exchange;
        boolean completed = false;
        try {
            if (current == null) {
                current = new OpenExchange(exchange, Advertisement.read(exchange.advertisement()));
                open = current;
                sentCommits = false;
                advertised = current.advertisement;
            }
            T result = command.run(current);
            completed = true;
            if (!exchange.stateless()) {
                idleTimer = Threads.timer()
                        .schedule(
                                () -> Threads.workers().execute(this::closeIfIdle),
                                PackChannel.IDLE_TIMEOUT.toMillis(),
                                TimeUnit.MILLISECONDS);
            }
            return result;
        } catch (IOException e) {
            throw HostRefusal.of(what, e, exchange.errorOutput());
        } finally {
            if (!completed) {
                open = null;
                exchange.close();
            }
        }
    }

    private void closeIfIdle() {
        if (lock.tryLock()) {
            try {
                close();
            } finally {
                lock.unlock();
            }
        }
    }

    private void close() {
        if (open != null) {
            open.exchange.close();
            open = null;
        }
    }

    private record OpenExchange(PackChannel.Exchange exchange, Advertisement advertisement) {}

    private interface UploadCommand<T> {
        T run(OpenExchange exchange) throws IOException;
    }
}
