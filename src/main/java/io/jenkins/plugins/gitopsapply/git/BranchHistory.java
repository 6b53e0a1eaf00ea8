package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.git.transport.RemoteRepository;
import io.jenkins.plugins.gitopsapply.net.Retry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevWalk;

/** Compares commits by the recent history of one branch. */
public final class BranchHistory {
    static final List<Integer> SEARCH_DEPTHS = List.of(32, 1024);

    private final RemoteRepository host;
    private final String branch;
    private final Retry retry;

    BranchHistory(RemoteRepository host, String branch, Retry retry) {
        this.host = host;
        this.branch = branch;
        this.retry = retry;
    }

    /** The files at a commit of this branch, given by its full id. */
    public Snapshot at(String commit) {
        return new Snapshot(fetch(1024).repository(), branch, branch, ObjectId.fromString(commit));
    }

    /** The branch's commits from its present head, newest first. */
    public Stream<LoggedCommit> log() {
        Snapshot head = fetch(1024);
        try (var walk = new RevWalk(head.repository())) {
            walk.markStart(walk.parseCommit(head.commit().orElseThrow()));
            return StreamSupport.stream(walk.spliterator(), false).map(LoggedCommit::of).toList().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Snapshot fetch(int depth) {
        return retry.call(() -> host.fetch(branch, depth));
    }

    /** How a revision relates to a commit, and which of these paths differ between them. */
    public Relation compare(String revision, String commit, List<String> paths) {
        if (!ObjectId.isId(revision)) {
            return new Relation(RevisionMatch.UNKNOWN, List.of());
        }
        ObjectId reported = ObjectId.fromString(revision);
        ObjectId awaited = ObjectId.fromString(commit);
        for (int depth : SEARCH_DEPTHS) {
            Snapshot head = fetch(depth);
            RevisionMatch match = match(head, reported, awaited, depth);
            if (match == RevisionMatch.CONTAINS) {
                var before = new Snapshot(head.repository(), branch, branch, awaited);
                var after = new Snapshot(head.repository(), branch, branch, reported);
                return new Relation(
                        match,
                        paths.stream()
                                .filter(path -> before.differs(after, path))
                                .toList());
            }
            if (match != RevisionMatch.UNKNOWN) {
                return new Relation(match, List.of());
            }
        }
        return new Relation(RevisionMatch.UNKNOWN, List.of());
    }

    private static RevisionMatch match(Snapshot head, ObjectId reported, ObjectId awaited, int depth) {
        if (reported.equals(awaited)) {
            return RevisionMatch.SAME;
        }
        try (var walk = new RevWalk(head.repository())) {
            if (walk.getObjectReader().has(reported) && walk.getObjectReader().has(awaited)) {
                if (walk.isMergedInto(walk.parseCommit(awaited), walk.parseCommit(reported))) {
                    return RevisionMatch.CONTAINS;
                }
                if (walk.isMergedInto(walk.parseCommit(reported), walk.parseCommit(awaited))) {
                    return RevisionMatch.OLDER;
                }
            }
            return isWhole(head, depth) ? RevisionMatch.UNRELATED : RevisionMatch.UNKNOWN;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A fetch that brought fewer commits than its depth has brought them all. */
    private static boolean isWhole(Snapshot head, int depth) throws IOException {
        try (var walk = new RevWalk(head.repository())) {
            if (head.commit().isPresent()) {
                walk.markStart(walk.parseCommit(head.commit().get()));
            }
            return StreamSupport.stream(walk.spliterator(), false).count() < depth;
        }
    }

    /** @param changedPaths none unless the revision contains the commit */
    public record Relation(RevisionMatch match, List<String> changedPaths) {}
}
