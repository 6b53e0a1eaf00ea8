package io.jenkins.plugins.gitopsapply.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmI;
import com.github.difflib.algorithm.myers.MyersDiff;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** Finds the fewest edits between two lists, or one edit of the whole where so little is alike that the search would take long. */
final class ListDiff {
    private static final long MAX_COMPARISONS = 20_000_000;
    private static final int MAX_LENGTH_DIFFERENCE = 5_000;

    private ListDiff() {}

    static Patch<String> ofLines(List<String> before, List<String> after) {
        return search(before, after, MyersDiffWithLinearSpace::new, false);
    }

    /** With the equal parts, and with an item that took another's place as one change. */
    static Patch<JsonNode> ofItems(List<JsonNode> before, List<JsonNode> after) {
        return search(before, after, MyersDiff::new, true);
    }

    private static <T> Patch<T> search(
            List<T> before,
            List<T> after,
            Function<BiPredicate<T, T>, DiffAlgorithmI<T>> algorithm,
            boolean withEqualParts) {
        var comparisons = new AtomicLong();
        BiPredicate<T, T> equal = (one, other) -> {
            if (comparisons.incrementAndGet() > MAX_COMPARISONS) {
                throw new CancellationException();
            }
            return one.equals(other);
        };
        try {
            return Math.abs(before.size() - after.size()) > MAX_LENGTH_DIFFERENCE
                    ? whole(before, after)
                    : DiffUtils.diff(before, after, algorithm.apply(equal), null, withEqualParts);
        } catch (CancellationException e) {
            return whole(before, after);
        }
    }

    private static <T> Patch<T> whole(List<T> before, List<T> after) {
        var patch = new Patch<T>();
        patch.addDelta(new ChangeDelta<>(new Chunk<>(0, before), new Chunk<>(0, after)));
        return patch;
    }
}
