package io.jenkins.plugins.gitopsapply.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.difflib.patch.PatchFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListDiffTest {
    private static List<String> lines(String stem, int count) {
        return IntStream.range(0, count).mapToObj(i -> stem + i).toList();
    }

    @ParameterizedTest
    @CsvSource({"40000, 40000", "1, 40000", "40000, 0"})
    void listsWithNothingInCommonAreReplacedWhole(int before, int after) throws PatchFailedException {
        var patch = ListDiff.ofLines(lines("old", before), lines("new", after));

        assertThat(patch.getDeltas()).hasSize(1);
        assertThat(patch.applyTo(lines("old", before))).isEqualTo(lines("new", after));
    }

    @Test
    void aFewEditsInALongListAreStillFound() {
        var edited = new ArrayList<>(lines("line", 40_000));
        edited.remove(30_000);
        edited.remove(7);

        assertThat(ListDiff.ofLines(lines("line", 40_000), edited).getDeltas())
                .flatExtracting(delta -> delta.getSource().getLines())
                .containsExactly("line7", "line30000");
    }
}
