package io.jenkins.plugins.gitopsapply.git;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;

/** Walks two histories, newest commit first, until they have met. Commits are fetched as the walk reaches them. */
final class MergeBase {
    private static final int OF_ONE = 1;
    private static final int OF_OTHER = 2;
    private static final int BEHIND_COMMON = 4;

    private final ObjectFetcher fetcher;
    private final String branch;
    private final Map<ObjectId, Integer> marks = new HashMap<>();
    private final Queue<RevCommit> pending = new PriorityQueue<>(
            Comparator.comparingInt(RevCommit::getCommitTime).reversed());

    MergeBase(ObjectFetcher fetcher, String branch) {
        this.fetcher = fetcher;
        this.branch = branch;
    }

    /** Where commit times are equal or out of order, one of these may be an ancestor of another. */
    List<ObjectId> candidates(ObjectId one, ObjectId other) {
        mark(one, OF_ONE);
        mark(other, OF_OTHER);
        var common = new LinkedHashSet<ObjectId>();
        while (pending.stream().anyMatch(commit -> (marksOf(commit) & BEHIND_COMMON) == 0)) {
            RevCommit commit = pending.remove();
            int inherited = marksOf(commit);
            if (inherited == (OF_ONE | OF_OTHER)) {
                common.add(commit);
                inherited |= BEHIND_COMMON;
            }
            for (ObjectId parent : commit.getParents()) {
                mark(parent, inherited);
            }
        }
        return List.copyOf(common);
    }

    private int marksOf(ObjectId commit) {
        return marks.getOrDefault(commit, 0);
    }

    private void mark(ObjectId commit, int more) {
        if ((marksOf(commit) & more) != more) {
            fetcher.requireCommit(branch, commit, commit, marks.size() / 2);
            marks.put(commit, marksOf(commit) | more);
            pending.add(fetcher.store().commit(commit));
        }
    }
}
