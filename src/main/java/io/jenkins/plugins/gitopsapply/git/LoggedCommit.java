package io.jenkins.plugins.gitopsapply.git;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.revwalk.FooterLine;
import org.eclipse.jgit.revwalk.RevCommit;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * One commit of a branch's history.
 *
 * @param parent the first one; empty for a root commit
 * @param author the author's name
 * @param time when it was committed
 */
@Restricted(NoExternalUse.class)
public record LoggedCommit(String id, Optional<String> parent, String author, Instant time, String message) {
    static LoggedCommit of(RevCommit commit) {
        return new LoggedCommit(
                commit.name(),
                Arrays.stream(commit.getParents()).findFirst().map(RevCommit::name),
                commit.getAuthorIdent().getName(),
                Instant.ofEpochSecond(commit.getCommitTime()),
                commit.getFullMessage());
    }

    /** The values of the trailers that have this key, in any letter case. */
    public List<String> trailers(String key) {
        return FooterLine.getValues(FooterLine.fromMessage(message), key);
    }
}
