package io.jenkins.plugins.gitopsapply.git.transport;

import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Single attempts to fetch from a repository and push to it, each within the deadline. */
@Restricted(NoExternalUse.class)
public final class RemoteRepository {
    private final GitUrl url;
    private final PackChannel channel;
    private final UploadPack uploadPack;
    private final Deadline deadline;

    public RemoteRepository(GitRemote remote, Deadline deadline) {
        this.url = remote.address("url");
        this.deadline = deadline;
        this.channel = remote.credential() instanceof GitCredential.SshKey key
                ? new SshPackChannel(url, key, remote.trust(), deadline)
                : new HttpPackChannel(url, remote, deadline);
        this.uploadPack = new UploadPack(channel, url, deadline);
    }

    public GitUrl url() {
        return url;
    }

    public boolean hasAnswered() {
        return channel.hasAnswered();
    }

    public boolean canFilter() {
        return uploadPack.capabilities().canFilter();
    }

    public boolean canFetchById() {
        return uploadPack.capabilities().canFetchById();
    }

    /** The first of these refs, given by their full names, that exists now. */
    public Optional<RemoteRef> findRef(List<String> names) {
        return names.stream()
                .map(uploadPack.refs(names)::get)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Whether a branch is at this commit now. */
    public boolean isBranchHead(ObjectId commit) {
        return uploadPack.refs(List.of(Constants.R_HEADS)).entrySet().stream()
                .anyMatch(ref -> ref.getKey().startsWith(Constants.R_HEADS)
                        && ref.getValue().id().equals(commit));
    }

    /** Returns a pack. */
    public InputStream fetch(FetchRequest request) {
        return uploadPack.fetch(request);
    }

    public ReceivePack openPush() {
        return ReceivePack.open(channel, url, deadline);
    }

    /** Runs one request. Those over HTTP are logged by the HTTP client. */
    static <T> T call(String service, GitUrl url, String what, Deadline deadline, Callable<T> request) {
        Supplier<T> bounded = () -> {
            try {
                return deadline.call(what + " did not finish", request);
            } catch (IOException e) {
                throw HostRefusal.of(what, e, List.of());
            }
        };
        return url.isSsh() ? SshConnection.logged(service, url, bounded) : bounded.get();
    }
}
