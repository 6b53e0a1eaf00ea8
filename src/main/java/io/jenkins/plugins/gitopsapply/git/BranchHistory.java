package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.git.objects.GitObjects;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The history of one branch. Only commits are fetched for it, and only as many as a question needs. */
@Restricted(NoExternalUse.class)
public final class BranchHistory {
    private static final int MOST_SEARCHED = 1_000;

    private final ObjectFetcher fetcher;
    private final GitObjects store;
    private final String branch;

    BranchHistory(ObjectFetcher fetcher, String branch) {
        this.fetcher = fetcher;
        this.store = fetcher.store();
        this.branch = branch;
    }

    /** The files at a commit of this branch, given by its full id. */
    public Snapshot at(String commit) {
        return fetcher.at(branch, ObjectId.fromString(commit));
    }

    /** The commits from the branch's present head, newest first. More are fetched as the stream is read. */
    public Stream<LoggedCommit> log() {
        return log(fetcher.headId(branch).name());
    }

    /** The same, from a commit of this branch. */
    public Stream<LoggedCommit> log(String commit) {
        var commits = new NewestFirst(ObjectId.fromString(commit));
        return Stream.iterate(commits.next(), Optional::isPresent, previous -> commits.next())
                .map(Optional::orElseThrow);
    }

    /**
     * The commit with which the branch got this one: itself, or the merge of its pull request. Only that has what others had
     * committed by then.
     *
     * @param commit one that {@link #log} has given
     */
    public String arrival(String head, LoggedCommit commit) {
        ObjectId id = ObjectId.fromString(commit.id());
        Optional<ObjectId> parent = commit.parent().map(ObjectId::fromString);
        var merges = new ArrayDeque<RevCommit>();
        ObjectId next = ObjectId.fromString(head);
        while (store.has(next) && !parent.equals(Optional.of(next))) {
            if (next.equals(id)) {
                return commit.id();
            }
            RevCommit each = store.commit(next);
            if (each.getParentCount() == 0) {
                break;
            }
            if (each.getParentCount() > 1) {
                merges.push(each);
            }
            next = each.getParent(0);
        }
        return merges.stream()
                .filter(merge -> search(merge, id, parent) == SearchResult.FOUND)
                .findFirst()
                .map(RevCommit::name)
                .orElse(commit.id());
    }

    /** How a revision relates to a commit, and which of these paths differ between them. */
    public Relation compare(String revision, String commit, List<String> paths) {
        if (!ObjectId.isId(revision)) {
            return new Relation(RevisionMatch.UNKNOWN, List.of());
        }
        ObjectId reported = ObjectId.fromString(revision);
        ObjectId awaited = ObjectId.fromString(commit);
        if (reported.equals(awaited)) {
            return new Relation(RevisionMatch.SAME, List.of());
        }
        ObjectId head = fetcher.headId(branch);
        deepenUntil(head, () -> match(head, reported, awaited) != RevisionMatch.UNKNOWN);
        RevisionMatch match = match(head, reported, awaited);
        if (match != RevisionMatch.CONTAINS) {
            return new Relation(match, List.of());
        }
        Snapshot before = at(commit);
        Snapshot after = at(revision);
        return new Relation(
                match,
                paths.stream().filter(path -> before.differs(after, path)).toList());
    }

    /** Whether a commit is in the history of {@code head}. The search need not go past the commit's parent. */
    boolean contains(ObjectId head, ObjectId commit, Optional<ObjectId> parent) {
        deepenUntil(head, () -> search(head, commit, parent) != SearchResult.INCOMPLETE);
        return search(head, commit, parent) == SearchResult.FOUND;
    }

    private void deepenUntil(ObjectId head, BooleanSupplier decided) {
        ObjectFetcher.SEARCH_DEPTHS.forEach(depth -> fetcher.fetchHistory(branch, head, depth, decided));
    }

    /** The store also has commits of other branches, and ones that were never pushed, so each search starts at the head. */
    private RevisionMatch match(ObjectId head, ObjectId reported, ObjectId awaited) {
        if (reaches(head, reported) && reaches(reported, awaited)) {
            return RevisionMatch.CONTAINS;
        }
        if (reaches(head, awaited) && reaches(awaited, reported)) {
            return RevisionMatch.OLDER;
        }
        boolean whole = search(head, ObjectId.zeroId(), Optional.empty()) == SearchResult.ABSENT;
        return whole ? RevisionMatch.UNRELATED : RevisionMatch.UNKNOWN;
    }

    private boolean reaches(ObjectId from, ObjectId target) {
        return search(from, target, Optional.empty()) == SearchResult.FOUND;
    }

    /** Searches the commits that are here. */
    private SearchResult search(ObjectId from, ObjectId target, Optional<ObjectId> boundary) {
        var seen = new HashSet<ObjectId>(boundary.stream().toList());
        var pending = new ArrayDeque<>(List.of(from));
        SearchResult result = SearchResult.ABSENT;
        while (!pending.isEmpty()) {
            ObjectId id = pending.remove();
            if (id.equals(target)) {
                return SearchResult.FOUND;
            }
            if (!seen.add(id)) {
                continue;
            }
            if (store.has(id)) {
                pending.addAll(List.of(store.commit(id).getParents()));
            } else {
                result = SearchResult.INCOMPLETE;
            }
        }
        return result;
    }

    private enum SearchResult {
        FOUND,
        ABSENT,
        INCOMPLETE
    }

    /**
     * The order of {@code git log}, but what a merge has brought follows that merge, however long it had waited. A commit's
     * parents are fetched only when the next commit is asked for.
     */
    private final class NewestFirst {
        private final ObjectId start;
        private final Set<ObjectId> seen = new HashSet<>();
        private final List<RevCommit> pending = new ArrayList<>();
        private List<? extends ObjectId> parents;

        /** The next commit on the line of first parents. */
        private ObjectId firstParent;

        /** What the last commit has merged into that line. */
        private List<? extends ObjectId> merged = List.of();

        NewestFirst(ObjectId start) {
            this.start = start;
            this.parents = List.of(start);
            this.firstParent = start;
        }

        Optional<LoggedCommit> next() {
            for (ObjectId id : parents) {
                if (seen.add(id)) {
                    fetcher.requireCommit(branch, start, id, seen.size());
                    pending.add(store.commit(id));
                }
            }
            Optional<RevCommit> newest = pending.stream()
                    .filter(merged::contains)
                    .findFirst()
                    .or(() -> pending.stream().max(Comparator.comparingInt(RevCommit::getCommitTime)));
            newest.ifPresent(pending::remove);
            parents = newest.map(commit -> List.of(commit.getParents())).orElse(List.of());
            merged = List.of();
            if (newest.filter(firstParent::equals).isPresent() && !parents.isEmpty()) {
                firstParent = parents.get(0);
                merged = parents.subList(1, parents.size());
            }
            return newest.map(LoggedCommit::of);
        }
    }

    /** @param changedPaths none unless the revision contains the commit */
    public record Relation(RevisionMatch match, List<String> changedPaths) {}

    /** The newest commit that is in the history of both, as {@code git merge-base} finds it. Either may be of another branch. */
    public Optional<String> mergeBase(String one, String other) {
        List<ObjectId> common =
                new MergeBase(fetcher, branch).candidates(ObjectId.fromString(one), ObjectId.fromString(other));
        return common.stream()
                .filter(candidate ->
                        common.stream().noneMatch(later -> !later.equals(candidate) && reaches(later, candidate)))
                .findFirst()
                .map(ObjectId::name);
    }

    /** As {@link #compare}, for a commit whose id may be shortened. That is looked for among the branch's recent commits. */
    public RevisionMatch match(String revision, String commit) {
        Optional<String> whole = Revisions.isCommit(commit)
                ? Optional.of(commit)
                : log().limit(MOST_SEARCHED)
                        .map(LoggedCommit::id)
                        .filter(id -> id.startsWith(commit))
                        .findFirst();
        return whole.map(id -> compare(revision, id, List.of()).match()).orElse(RevisionMatch.UNRELATED);
    }
}
