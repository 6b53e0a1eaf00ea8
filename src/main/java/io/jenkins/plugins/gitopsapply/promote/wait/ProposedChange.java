package io.jenkins.plugins.gitopsapply.promote.wait;

import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.LoggedCommit;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.host.request.MergeWait;
import io.jenkins.plugins.gitopsapply.host.request.OpenedRequest;
import io.jenkins.plugins.gitopsapply.host.request.Proposal;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import io.jenkins.plugins.gitopsapply.promote.repository.BranchAddress;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranches;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Values that are in a pull request. A squash or a rebase makes a new commit, and people can add theirs, so a merge counts
 * only if it leaves these values on the branch.
 *
 * @param checksum of the proposed values. Their commit may be gone once it is squashed.
 */
@Restricted(NoExternalUse.class)
public record ProposedChange(MergeWait merge, BranchAddress branch, List<ValueLocation> values, String checksum) {
    private static final int MOST_COMMITS = 100;

    public static ProposedChange of(
            OpenedRequest request, MergeOptions options, ConfigBranch base, List<ValueLocation> values) {
        Snapshot proposed = base.history().at(request.proposal().commit());
        return new ProposedChange(new MergeWait(request, options), base.address(), values, checksum(values, proposed));
    }

    static String checksum(List<ValueLocation> values, Snapshot files) {
        files.prefetch(values.stream().map(ValueLocation::file).distinct().toList());
        return Digest.fingerprint(Json.tree(values.stream()
                .map(value -> value.readIn(files).stream().toList())
                .toList()));
    }

    public OpenedRequest request() {
        return merge.request();
    }

    /** Its one progress is ready once the branch has the values, and then has that commit as its revision. */
    PollResult poll(PollContext context) {
        PollResult result = merge.poll(context, () -> conflicts(context));
        return result.ready()
                ? new PollResult(merge, List.of(check(result.progress().get(0).revision(), context)), result.interval())
                : result;
    }

    /**
     * Whether the branch now has a third value where the request replaces one with another. Git cannot merge that. It may
     * also refuse changes of neighbouring lines, which this does not find.
     */
    private boolean conflicts(PollContext context) {
        ConfigBranch base = context.client(ConfigBranches.class).open(branch);
        Proposal proposal = request().proposal();
        return base.client()
                .proposalBranch(proposal.sourceBranch())
                .head()
                .filter(commit -> commit.id().equals(proposal.commit()))
                .flatMap(LoggedCommit::parent)
                .filter(parent ->
                        conflict(base.history().at(parent), base.history().at(proposal.commit()), base.head()))
                .isPresent();
    }

    private boolean conflict(Snapshot before, Snapshot proposed, Snapshot head) {
        // Git may be able to merge two changes of a whole file, and follows a file that was renamed.
        return values.stream().filter(value -> !value.key().isEmpty()).anyMatch(value -> {
            Optional<String> now = value.readIn(head);
            return now.isPresent() && !now.equals(value.readIn(before)) && !now.equals(value.readIn(proposed));
        });
    }

    private Progress check(@Nullable String named, PollContext context) {
        ConfigBranch base = context.client(ConfigBranches.class).open(branch);
        String head = base.head().revision().orElseThrow();
        String commit = requireNonNullElse(named, head);
        String see = "See " + request().url();
        // A host's API can be ahead of its Git servers.
        if (!base.history().compare(head, commit, List.of()).match().hasChange(() -> true)) {
            return new Progress(
                    request().subject(),
                    Progress.State.WAITING,
                    "is merged, but " + branch + " does not have commit " + Revisions.shortened(commit) + " yet",
                    List.of(),
                    see,
                    null);
        }
        return isIn(base.history().at(commit))
                ? merge.merged(commit)
                : Progress.superseded(
                        request().subject(),
                        "it was merged as " + Revisions.shortened(commit) + " with other values than this run's",
                        see,
                        null);
    }

    private boolean isIn(Snapshot files) {
        return checksum(values, files).equals(checksum);
    }

    /** The last commit of the branch before it had the values. A rebase can put several commits there at once. */
    String commitBefore(String merged, BranchHistory history) {
        return Stream.iterate(
                        Optional.of(merged),
                        Optional::isPresent,
                        commit -> commit.flatMap(id -> history.log(id).findFirst())
                                .flatMap(LoggedCommit::parent))
                .limit(MOST_COMMITS)
                .map(Optional::orElseThrow)
                .filter(commit -> !isIn(history.at(commit)))
                .findFirst()
                .orElse(merged);
    }
}
