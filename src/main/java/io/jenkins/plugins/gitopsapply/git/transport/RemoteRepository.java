package io.jenkins.plugins.gitopsapply.git.transport;

import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.ResolvedRevision;
import io.jenkins.plugins.gitopsapply.git.ResolvedRevision.RefKind;
import io.jenkins.plugins.gitopsapply.git.ShallowRepository;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.net.ConnectionDiagnosis;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.PackProtocolException;
import org.eclipse.jgit.errors.RemoteRepositoryException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.PushConnection;
import org.eclipse.jgit.transport.RemoteRefUpdate;
import org.eclipse.jgit.transport.Transport;

/** Single attempts to fetch from a repository and push to it, each within the deadline. */
public final class RemoteRepository {
    private final GitUrl url;
    private final PackChannel channel;
    private final Deadline deadline;
    private volatile boolean answered;

    public RemoteRepository(GitRemote remote, Deadline deadline) {
        this.url = remote.address("url");
        this.deadline = deadline;
        this.channel = remote.credential() instanceof GitCredential.SshKey key
                ? new SshPackChannel(url, key, remote.trust(), deadline)
                : new HttpPackChannel(url, remote, deadline);
    }

    public GitUrl url() {
        return url;
    }

    public boolean hasAnswered() {
        return answered;
    }

    /** The last {@code depth} commits of a branch that must exist. */
    public Snapshot fetch(String branch, int depth) {
        Snapshot head = fetchFirst(List.of(Constants.R_HEADS + branch), branch, depth);
        if (!head.branchExists()) {
            throw new Failure(
                    url + " has no branch " + branch + ".", "Check its name, and that nobody has deleted it.");
        }
        return head;
    }

    /** The last {@code depth} commits of the branch; where it is missing, of {@code start} or the default branch. */
    public Snapshot fetchOrStart(String branch, String start, int depth) {
        return fetchFirst(
                List.of(Constants.R_HEADS + branch, Constants.R_HEADS + start, Constants.HEAD), branch, depth);
    }

    public ResolvedRevision resolve(String revision) {
        return exchange("the fetch from " + url, PackChannel.FETCH, new ShallowRepository(), transport -> {
            try (FetchConnection connection = transport.openFetch()) {
                Optional<String> name = Stream.of(revision, Constants.R_HEADS + revision, Constants.R_TAGS + revision)
                        .map(connection::getRef)
                        .filter(Objects::nonNull)
                        .map(ref -> ref.getLeaf().getName())
                        .findFirst();
                return name.map(ref -> new ResolvedRevision(
                                ref.startsWith(Constants.R_HEADS) ? RefKind.BRANCH : RefKind.TAG,
                                Repository.shortenRefName(ref)))
                        .orElse(new ResolvedRevision(
                                revision.matches("\\p{XDigit}{7,40}") ? RefKind.COMMIT : RefKind.MISSING, revision));
            }
        });
    }

    private Snapshot fetchFirst(List<String> refs, String branch, int depth) {
        Repository local = new ShallowRepository();
        return exchange("the fetch from " + url, PackChannel.FETCH, local, transport -> {
            transport.setDepth(depth);
            try (FetchConnection connection = transport.openFetch()) {
                Optional<Ref> found = refs.stream()
                        .map(connection::getRef)
                        .filter(ref -> ref != null && ref.getObjectId() != null)
                        .findFirst();
                if (found.isEmpty()) {
                    return new Snapshot(local, branch, null, null);
                }
                Ref ref = found.get().getLeaf();
                connection.fetch(NullProgressMonitor.INSTANCE, List.of(ref), Set.of());
                return new Snapshot(local, branch, Repository.shortenRefName(ref.getName()), ref.getObjectId());
            }
        });
    }

    /**
     * Moves the branch from the snapshot's commit to a descendant. The host checks that it is still there.
     *
     * @return the host's messages, if it refused
     */
    public Optional<List<String>> push(Snapshot base, ObjectId commit) {
        String ref = Constants.R_HEADS + base.branch();
        ObjectId expected = base.commit().filter(id -> base.branchExists()).orElse(ObjectId.zeroId());
        return exchange("the push to " + url, PackChannel.PUSH, base.repository(), transport -> {
            try (PushConnection connection = transport.openPush()) {
                Ref current = connection.getRef(ref);
                if (!expected.equals(current == null ? ObjectId.zeroId() : current.getObjectId())) {
                    return Optional.of(List.of("the branch has moved"));
                }
                var update = new RemoteRefUpdate(base.repository(), (String) null, commit, ref, false, null, expected);
                connection.push(NullProgressMonitor.INSTANCE, Map.of(ref, update));
                String message = requireNonNullElse(update.getMessage(), "") + "\n" + connection.getMessages();
                return update.getStatus() == RemoteRefUpdate.Status.OK
                        ? Optional.empty()
                        : Optional.of(message.lines()
                                .map(String::strip)
                                .filter(line -> !line.isEmpty())
                                .toList());
            }
        });
    }

    /** HTTP requests are logged by the HTTP client. */
    private <T> T exchange(String what, String service, Repository local, TransportCall<T> call) {
        Supplier<T> exchange = () -> open(what, service, local, call);
        return url.isSsh() ? SshConnection.logged(service, url, exchange) : exchange.get();
    }

    private <T> T open(String what, String service, Repository local, TransportCall<T> call) {
        try {
            return deadline.call(what + " did not finish", () -> {
                PackChannel.Exchange exchange = channel.open(service);
                answered = true;
                try (var transport = new ExchangeTransport(local, exchange)) {
                    try {
                        return call.run(transport);
                    } catch (IOException e) {
                        throw explain(what, e, exchange.errorOutput());
                    }
                }
            });
        } catch (IOException e) {
            throw explain(what, e, List.of());
        }
    }

    private static Failure explain(String what, IOException e, List<String> errorOutput) {
        // JGit wraps whatever the channel throws.
        Optional<Failure> own = ConnectionDiagnosis.causes(e)
                .filter(Failure.class::isInstance)
                .map(Failure.class::cast)
                .findFirst();
        if (own.isPresent()) {
            return own.get();
        }
        String message = String.valueOf(e.getMessage()).replaceFirst("^: ", "");
        if (errorOutput.isEmpty() && !(e instanceof PackProtocolException || e instanceof RemoteRepositoryException)) {
            return new TransientFailure(
                            "The connection was lost during " + what + ": " + message, "Check the Git host.")
                    .causedBy(e);
        }
        return new Failure(
                        "The Git host refused " + what + ":",
                        errorOutput.isEmpty() ? List.of(message) : errorOutput,
                        "Check that the repository exists (it may be empty), and that the credential has this permission on it.")
                .causedBy(e);
    }

    private interface TransportCall<T> {
        T run(Transport transport) throws IOException;
    }
}
