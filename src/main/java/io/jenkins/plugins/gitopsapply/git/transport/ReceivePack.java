package io.jenkins.plugins.gitopsapply.git.transport;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import okio.Buffer;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.transport.PacketLineOut;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One exchange with the host's service for pushing: it says where its branches are, and takes at most one update. */
@Restricted(NoExternalUse.class)
public final class ReceivePack implements AutoCloseable {
    private final PackChannel.Exchange exchange;
    private final Advertisement advertisement;
    private final GitUrl url;
    private final Deadline deadline;

    private ReceivePack(PackChannel.Exchange exchange, Advertisement advertisement, GitUrl url, Deadline deadline) {
        this.exchange = exchange;
        this.advertisement = advertisement;
        this.url = url;
        this.deadline = deadline;
    }

    static ReceivePack open(PackChannel channel, GitUrl url, Deadline deadline) {
        return RemoteRepository.call(PackChannel.PUSH, url, what(url), deadline, () -> {
            PackChannel.Exchange exchange = channel.open(PackChannel.PUSH);
            boolean opened = false;
            try {
                var service = new ReceivePack(exchange, Advertisement.read(exchange.advertisement()), url, deadline);
                opened = true;
                return service;
            } catch (IOException e) {
                throw HostRefusal.of(what(url), e, exchange.errorOutput());
            } finally {
                if (!opened) {
                    exchange.close();
                }
            }
        });
    }

    private static String what(GitUrl url) {
        return "the push to " + url;
    }

    /** Where the branch was when the exchange opened. */
    public Optional<ObjectId> head(String branch) {
        return Optional.ofNullable(advertisement.refs().get(Constants.R_HEADS + branch))
                .map(RemoteRef::id);
    }

    /**
     * Moves the branch from its {@link #head} to a descendant. The host checks that it is still there.
     *
     * @return the host's messages, if it refused
     */
    public Optional<List<String>> update(String branch, ObjectId commit, byte[] pack) {
        String ref = Constants.R_HEADS + branch;
        return RemoteRepository.call(PackChannel.PUSH, url, what(url), deadline, () -> {
            var body = new ByteArrayOutputStream();
            var out = new PacketLineOut(body);
            out.writeString(head(branch).orElse(ObjectId.zeroId()).name() + " " + commit.name() + " " + ref + "\0"
                    + advertisement.select("report-status", "side-band-64k"));
            out.end();
            body.writeBytes(pack);
            try {
                return readReport(ref, exchange.request(body.toByteArray(), deadline.remaining(), this::tooLarge));
            } catch (IOException e) {
                throw HostRefusal.of(what(url), e, exchange.errorOutput());
            }
        });
    }

    private Optional<List<String>> readReport(String ref, InputStream response) throws IOException {
        var messages = new Buffer();
        List<String> report = new PacketReader(
                        advertisement.has("side-band-64k")
                                ? new PacketReader(response)
                                        .sideBand(messages, this::tooLarge)
                                        .inputStream()
                                : response)
                .lines();
        if (report.contains("ok " + ref)) {
            return Optional.empty();
        }
        return Optional.of(Stream.concat(
                        report.stream()
                                .filter(line -> !line.equals("unpack ok"))
                                .map(line -> line.replace("ng " + ref + " ", "")),
                        messages.readUtf8().lines())
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList());
    }

    private Failure tooLarge() {
        return new Failure(url + " answered a push with over " + InputLimit.FETCH + ".", "Check the Git host's hooks.");
    }

    @Override
    public void close() {
        exchange.close();
    }
}
