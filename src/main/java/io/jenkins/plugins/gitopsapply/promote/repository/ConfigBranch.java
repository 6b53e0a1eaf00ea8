package io.jenkins.plugins.gitopsapply.promote.repository;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.CommitContent;
import io.jenkins.plugins.gitopsapply.git.GitClient;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.PushResult;
import io.jenkins.plugins.gitopsapply.git.ResolvedRevision;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.git.transport.KnownHosts;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A branch of a config repository, with the login for it. It fetches the head and the history once each. */
@Restricted(NoExternalUse.class)
public final class ConfigBranch {
    private final BranchAddress address;
    private final GitLogin login;
    private final GitClient client;
    private final BranchHistory history;
    private @Nullable Snapshot head;

    private ConfigBranch(BranchAddress address, GitLogin login, GitClient client) {
        this.address = address;
        this.login = login;
        this.client = client;
        this.history = client.history(address.branch());
    }

    /**
     * Finds the branch that a revision names.
     *
     * @param refuse makes the failure for a revision that is no branch, from what it is instead
     */
    public static ConfigBranch resolve(
            GitUrl url, String revision, GitAccess access, RunContext context, Function<String, Failure> refuse) {
        GitLogin login = access.login(url);
        GitRemote remote = login.remote(url.toString());
        String knownHosts =
                context.retry().briefly(() -> KnownHosts.resolve(remote, "", context.deadline(), context.log()::event));
        var client = new GitClient(remote.pinned(knownHosts), context.retry());
        ResolvedRevision found = client.branchOf(revision);
        if (!found.isBranch()) {
            throw refuse.apply(
                    switch (found.kind()) {
                        case TAG -> "a tag";
                        case COMMIT -> "a fixed commit";
                        case MISSING, BRANCH -> "no branch of " + url;
                    });
        }
        var branch = new ConfigBranch(new BranchAddress(url.toString(), found.name(), knownHosts), login, client);
        synchronized (branch) {
            branch.head = client.fetch(found);
        }
        return branch;
    }

    public static ConfigBranch open(BranchAddress address, GitAccess access, RunContext context) {
        GitLogin login = access.login(GitUrl.parse("url", address.url()));
        return new ConfigBranch(
                address,
                login,
                new GitClient(login.remote(address.url()).pinned(address.knownHosts()), context.retry()));
    }

    public BranchAddress address() {
        return address;
    }

    public synchronized Snapshot head() {
        if (head == null) {
            head = client.fetch(address.branch());
        }
        return head;
    }

    public BranchHistory history() {
        return history;
    }

    /** For questions about the repository's other branches. */
    public GitClient client() {
        return client;
    }

    CommitAuthor author() {
        return login.author();
    }

    public Optional<String> commitPage(String commit) {
        return login.kind().commitPage(GitUrl.parse("url", address.url()), commit);
    }

    /** Throws unless a commit could be made and sent. */
    public void checkMayPush() {
        if (login.readOnly()) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    "The Git host of " + address.url() + " is read-only for this job.",
                    "Only plan here, or ask an administrator for a host that may be written.");
        }
        if (login.credential() == null) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    "There is no credential for pushing to " + address.url() + ".",
                    "Pass " + argument("gitCredentialsId") + ", with " + argument("url")
                            + " or a Git host that the repository falls under.");
        }
        login.author().check();
    }

    /** @param change is called with {@link #head}, then again with each newer head */
    public PushResult push(Function<Snapshot, CommitContent> change) {
        checkMayPush();
        return client.push(
                head(),
                change,
                login.author(),
                "Set " + argument("pullRequest")
                        + " to go through a pull request, or allow this account to push to it.");
    }
}
