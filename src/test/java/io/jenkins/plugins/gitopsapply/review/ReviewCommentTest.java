package io.jenkins.plugins.gitopsapply.review;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.git.FileContent;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.host.HostLimits;
import io.jenkins.plugins.gitopsapply.review.render.SampleFindings;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import io.jenkins.plugins.gitopsapply.review.source.RepositoryName;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReviewCommentTest {
    private static final String BUILD = "https://jenkins.example.com/job/config/7/";

    private static String comment(List<Integer> lengths, int limit, boolean folds) {
        Snapshot commit = Snapshot.empty("main").with(Map.of("a", FileContent.keepingMode("1")));
        try (var log = new RunLog(line -> {})) {
            return new ReviewComment("prod", new HostLimits(limit, limit, folds, Duration.ZERO), BUILD, log)
                    .of(
                            SampleFindings.changing(lengths),
                            new ComparedCommits(RepositoryName.of(""), "main", true, commit, commit, commit));
        }
    }

    @Test
    void isCutAtAWholeApplicationAndLinksToTheBuild() {
        List<Integer> lengths = Stream.concat(Stream.of(9_000), Collections.nCopies(199, 100).stream())
                .toList();

        String comment = comment(lengths, 8_000, true);

        int shown = comment.split("<details>", -1).length - 1;
        assertThat(comment.getBytes(UTF_8).length).isBetween(7_000, 8_000);
        assertThat(comment)
                .startsWith("### Argo CD review: 200 applications changed")
                .contains(" more |", "<code>web-1</code>")
                .doesNotContain("<code>web-0</code>")
                .endsWith("</details>\n\n**The details of " + (200 - shown)
                        + " applications do not fit in this comment.** They are in [the build](" + BUILD + ").\n");
        assertThat(comment.split("éend", -1)).hasSize(shown + 1);
    }

    @Test
    void hasNoHtmlForAHostThatShowsItAsText() {
        assertThat(comment(List.of(1), 8_000, false))
                .contains("#### `web-0`: changed")
                .doesNotContain("<");
    }
}
