package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.git.transport.RemoteRepository;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.StreamSupport;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevWalk;

/** Compares commits by the recent history of one branch. */
public record BranchHistory(GitRemote remote, String branch, Deadline deadline) {
    static final List<Integer> SEARCH_DEPTHS = List.of(32, 1024);

    /** How a revision relates to a commit, and which of these paths differ between them. */
    public Relation compare(String revision, String commit, List<String> paths) {
        if (!ObjectId.isId(revision)) {
            return new Relation(RevisionMatch.UNKNOWN, List.of());
        }
        ObjectId reported = ObjectId.fromString(revision);
        ObjectId awaited = ObjectId.fromString(commit);
        var host = new RemoteRepository(remote, deadline);
        for (int depth : SEARCH_DEPTHS) {
            Snapshot head = host.fetch(branch, depth);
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
