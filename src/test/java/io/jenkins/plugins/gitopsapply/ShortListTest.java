package io.jenkins.plugins.gitopsapply;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ShortListTest {
    private static final List<Integer> THREE = List.of(1, 2, 3);

    @Test
    void countsOnlyWhatItLeavesOut() {
        assertThat(ShortList.inSentence(THREE, 3, String::valueOf)).isEqualTo("1, 2, 3");
        assertThat(ShortList.inSentence(THREE, 2, String::valueOf)).isEqualTo("1, 2 and 1 more");
        assertThat(ShortList.asLines(THREE, 3, String::valueOf)).containsExactly("1", "2", "3");
        assertThat(ShortList.asLines(THREE, 1, String::valueOf, " like it"))
                .containsExactly("1", "And 2 more like it.");
    }
}
