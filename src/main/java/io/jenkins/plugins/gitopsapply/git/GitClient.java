package io.jenkins.plugins.gitopsapply.git;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.objects.GitObjects;
import io.jenkins.plugins.gitopsapply.git.transport.RemoteRepository;
import io.jenkins.plugins.gitopsapply.net.Retry;
import java.util.List;
import java.util.function.Function;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads a branch and adds commits to it. It retries transient errors and lost races, and forces a push only to a {@link ProposalBranch}. */
@Restricted(NoExternalUse.class)
public final class GitClient {
    private final RemoteRepository host;
    private final ObjectFetcher fetcher;
    private final Retry retry;

    public GitClient(GitRemote remote, Retry retry) {
        this.host = new RemoteRepository(remote, retry.deadline());
        this.fetcher = new ObjectFetcher(host, GitObjects.sharedBy(remote), retry);
        this.retry = retry;
    }

    public static void checkBranch(String argumentName, String name) {
        if (!Repository.isValidRefName(Constants.R_HEADS + name)
                || name.startsWith("refs/")
                || name.equals(Constants.HEAD)) {
            throw Failure.invalid(
                    argument(argumentName) + " \"" + name + "\" is not a valid branch name.",
                    "Examples: main, fleet/prod.");
        }
    }

    /** What a revision names. An empty one, or {@code HEAD}, is the default branch. */
    public ResolvedRevision branchOf(String revision) {
        if (ObjectId.isId(revision)) {
            return ResolvedRevision.ofUnlisted(revision);
        }
        String name = revision.isEmpty() ? Constants.HEAD : revision;
        List<String> candidates = name.equals(Constants.HEAD) || name.startsWith(Constants.R_REFS)
                ? List.of(name)
                : List.of(Constants.R_HEADS + name, Constants.R_TAGS + name);
        return fetcher.findRef(candidates)
                .map(ResolvedRevision::ofRef)
                .orElseGet(() -> ResolvedRevision.ofUnlisted(name));
    }

    /** Whether a branch is at this commit, given by its full id. A host also serves the commits of forks' pull requests. */
    public boolean isBranchHead(String commit) {
        return retry.call(() -> host.isBranchHead(ObjectId.fromString(commit)));
    }

    /** The history of a branch that must exist. It is fetched as it is needed, and shares what this client has fetched. */
    public BranchHistory history(String branch) {
        return new BranchHistory(fetcher, branch);
    }

    public ProposalBranch proposalBranch(String name) {
        return new ProposalBranch(host, fetcher, retry, name);
    }

    /** The head of a branch that must exist. A push from this snapshot never creates the branch. */
    public Snapshot fetch(String branch) {
        return fetcher.head(branch);
    }

    /** The same for a branch that {@link #branchOf} has just found, without asking the host again where it is. */
    public Snapshot fetch(ResolvedRevision branch) {
        return fetcher.head(branch.name(), branch.id().map(ObjectId::fromString));
    }

    /**
     * The head of a branch. If it is missing, a push from this snapshot creates it.
     *
     * @param start the branch that a missing one starts from; if that is missing too, the default branch
     */
    public Snapshot fetchOrStart(String branch, String start) {
        return fetcher.headOrStart(branch, start);
    }

    /**
     * Pushes a change as one commit, or as none if the branch already has it.
     *
     * @param change is called with the planned snapshot, then again with each newer head. It may throw to refuse one.
     * @param protectedRemedy the sentence that says what to do if the branch is protected
     */
    public PushResult push(
            Snapshot planned, Function<Snapshot, CommitContent> change, CommitAuthor author, String protectedRemedy) {
        return new BranchUpdate(host, fetcher, planned, change, author, protectedRemedy).run(retry);
    }
}
