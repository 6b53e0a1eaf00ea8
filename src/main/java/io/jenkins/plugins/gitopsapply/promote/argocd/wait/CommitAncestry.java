package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.argocd.FollowedSource;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells whether what an Application runs contains a commit. Argo CD knows no ancestry, so Git is asked where it can be. */
record CommitAncestry(GitAccess access, RunContext context) {
    /** A Git host that does not answer must not keep the wait from seeing the commit itself arrive. */
    private static final Duration GIT_TIME = Duration.ofSeconds(30);

    /**
     * Empty where one of its sources has the commit.
     *
     * @param commit perhaps shortened
     * @param revisions one for each source
     * @param reached the sources whose head has been that commit, to which this adds
     */
    Optional<Absence> search(
            String commit, List<String> revisions, ApplicationState state, Set<FollowedSource> reached) {
        List<FollowedSource> all = FollowedSource.allInGit(state.application());
        List<FollowedSource> equal = all.stream()
                .filter(source -> source.revisionOf(revisions, state).startsWith(commit))
                .toList();
        if (!equal.isEmpty()) {
            if (revisions.equals(state.revisions())) {
                reached.addAll(equal);
            }
            return Optional.empty();
        }
        var reasons = new ArrayList<Absence>();
        for (FollowedSource source : named(all)) {
            Optional<Absence> absence = search(
                    commit,
                    source.revisionOf(revisions, state),
                    source,
                    state,
                    revisions.equals(state.revisions()) && reached.contains(source));
            if (absence.isEmpty()) {
                return absence;
            }
            reasons.add(absence.get());
        }
        return reasons.stream()
                .findFirst()
                .or(() -> Optional.of(new Absence(
                        "reads no Git repository, so it cannot have commit " + commit,
                        List.of(),
                        "Leave " + argument("revision") + " out.")));
    }

    /** The URL that was given may also be another address of the repository, which no source has. */
    private List<FollowedSource> named(List<FollowedSource> sources) {
        String url = access.url();
        List<FollowedSource> same = sources.stream()
                .filter(source ->
                        url != null && GitUrl.repositoryOf(source.repoUrl()).equals(GitUrl.repositoryOf(url)))
                .toList();
        return same.isEmpty() ? sources : same;
    }

    private Optional<Absence> search(
            String commit, String revision, FollowedSource source, ApplicationState state, boolean wasHead) {
        String at = "is at " + Revisions.shortened(revision);
        String awaited = Revisions.shortened(commit);
        if (revision.isEmpty()) {
            return Optional.of(new Absence(
                    "has not fetched " + awaited + " yet", List.of(), ApplicationRefresh.Unanswered.REMEDY));
        }
        String unknown;
        try {
            RevisionMatch match = inGit(commit, revision, source);
            if (match != RevisionMatch.UNKNOWN) {
                return Optional.of(new Absence(
                                at
                                        + (match == RevisionMatch.OLDER
                                                ? ", and has not fetched " + awaited + " yet"
                                                : ", which does not contain " + awaited),
                                List.of(),
                                "Check that the commit is on the branch that the application follows, " + source + "."))
                        .filter(absence -> !match.hasChange(() -> true));
            }
            unknown = "The branch's recent history does not have both commits.";
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            unknown = e.explanation().cause();
        }
        return hasMovedOn(commit, revision, source, state, wasHead)
                ? Optional.empty()
                : Optional.of(new Absence(
                        at + ", and it cannot be told whether that contains " + awaited,
                        List.of(unknown),
                        "Let this run read the repository, through a Git host or with " + argument("url") + " and "
                                + argument("gitCredentialsId") + ". Or leave " + argument("revision")
                                + " out, to wait for the branch's head."));
    }

    private RevisionMatch inGit(String commit, String revision, FollowedSource source) {
        GitUrl url = GitUrl.parse("url", requireNonNullElse(access.url(), source.repoUrl()));
        RunContext limited = context.within(context.deadline().atMost(GIT_TIME));
        BranchHistory history = ConfigBranch.resolve(
                        url,
                        source.targetRevision(),
                        access,
                        limited,
                        found -> new Failure("Its targetRevision is " + found + ", so it has no branch to search.", ""))
                .history();
        return history.match(revision, commit);
    }

    /**
     * Whether the source was at the commit, and has gone on from there. A rollback changes the targetRevision or returns
     * to a commit from before, and neither counts.
     */
    private static boolean hasMovedOn(
            String commit, String revision, FollowedSource source, ApplicationState state, boolean wasHead) {
        List<String> deployed = Json.items(state.application().at("/status/history"))
                .map(source::revisionInHistory)
                .toList();
        List<String> earlier =
                deployed.stream().takeWhile(each -> !each.startsWith(commit)).toList();
        return (wasHead || earlier.size() < deployed.size()) && !earlier.contains(revision);
    }

    /** @param summary continues a sentence that starts with the application */
    record Absence(String summary, List<String> details, String remedy) {}
}
