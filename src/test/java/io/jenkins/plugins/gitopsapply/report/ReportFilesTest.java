package io.jenkins.plugins.gitopsapply.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportFilesTest {
    private static final String HOSTILE = "<script>alert(1)</script> ```` @all \u001b[8mha:";

    @TempDir
    Path folder;

    private static Report report(int count, String value) {
        List<Change> changes = IntStream.range(0, count)
                .mapToObj(i -> Change.of(
                        new Subject("Application", "web" + i, null),
                        Change.Action.UPDATE,
                        Comparison.of(
                                Cluster.tree("spec: {revision: v1}"),
                                Json.tree(Map.of("spec", Map.of("revision", value))),
                                new Secrets(),
                                Set.of())))
                .toList();
        return Report.started(RunAction.PLAN, value)
                .withPlan(Plan.of("https://example.com", List.of(), changes))
                .ended(Outcome.SUCCEEDED, null);
    }

    private String written(Report report, String file) throws IOException {
        ReportFiles.write(report, folder);
        return Files.readString(folder.resolve(file));
    }

    @Test
    void theJsonHasThePromisedKeysAndReadsBack() throws IOException {
        Report report = report(1, "v2");
        String text = written(report, "report.json");
        ObjectNode json = (ObjectNode) Json.parse(text);
        assertThat((JsonNode) json.deepCopy().retain("formatVersion", "action", "changed", "summary"))
                .isEqualTo(Cluster.tree("{formatVersion: 1, action: plan, changed: true, summary: 1 to update}"));
        assertThat((JsonNode) ((ObjectNode) json.at("/changes/0")).retain("kind", "name", "action", "fields"))
                .isEqualTo(
                        Cluster.tree(
                                "{kind: Application, name: web0, action: update, fields: [{path: /spec/revision, before: v1, after: v2}]}"));
        assertThat(Json.read(text, Report.class)).isEqualTo(report);
    }

    @Test
    void aPromotionLinksOnlyToWebAddresses() throws IOException {
        var target = new Subject("Application", "<b>web", null);
        Report report = report(0, "v2")
                .withPromotions(List.of(
                        new Promotion(
                                target,
                                "https://argocd.example.com/a?b&c",
                                "r",
                                "main",
                                "0123456789",
                                "javascript:alert(1)",
                                List.of("web:2"),
                                List.of()),
                        new Promotion(
                                target,
                                "https://example.com/)\"><script>",
                                "r",
                                "main",
                                null,
                                null,
                                List.of(),
                                List.of())));

        assertThat(written(report, "report.html"))
                .containsOnlyOnce("<a ")
                .contains("href=\"https://argocd.example.com/a?b&amp;c\"", "&lt;b&gt;web")
                .doesNotContain("javascript:", "<script>");
        assertThat(written(report, "report.md"))
                .containsOnlyOnce("](")
                .contains("[`Application \"<b>web\"`](https://argocd.example.com/a?b&c), `web:2`, commit `0123456789`");
    }

    @Test
    void usersTextStaysText() throws IOException {
        Report report = report(1, HOSTILE).ended(Outcome.FAILED, new Explanation(HOSTILE, List.of(), "Mend it."));
        assertThat(written(report, "report.html"))
                .doesNotContain("<script", "\u001b")
                .contains("&lt;script&gt;");
        assertThat(written(report, "report.diff")).doesNotContain("\u001b");
        String outsideCode = written(report, "report.md").replaceAll("(?s)(`{5}|`(?!`)).*?\\1", "");
        assertThat(outsideCode).doesNotContain("<script", "@all");
    }

    @Test
    void theMarkdownFitsACommentAndSaysWhatItLeftOut() throws IOException {
        assertThat(written(report(2000, "v2"), "report.md"))
                .hasSizeLessThan(65_536)
                .containsPattern("\\d+ more changes are left out");
    }

    @Test
    void whatWasDoneIsInThePastTenseExceptInTheJson() throws IOException {
        List<Change> planned = report(4, "v2").changes();
        Report report = report(4, "v2")
                .withChanges(List.of(
                        planned.get(0).withStatus(Change.Status.DONE),
                        planned.get(1).withAction(Change.Action.CREATE).withStatus(Change.Status.DONE),
                        planned.get(2).withStatus(Change.Status.FAILED),
                        planned.get(3).withStatus(Change.Status.NOT_REACHED)));

        for (String file : List.of("report.diff", "report.md", "report.html")) {
            assertThat(written(report, file))
                    .contains("1 created, 1 updated, 1 failed, 1 to update", "updated Application", "(not reached)");
        }
        assertThat(Json.text(Json.parse(written(report, "report.json")), "/summary"))
                .isEqualTo("1 to create, 3 to update");
    }

    @Test
    void aPlansWarningsAreInEveryFileAndNotInItsDigest() throws IOException {
        Plan plan = Plan.of("https://example.com", List.of(), report(1, "v2").changes());
        Report report = Report.started(RunAction.PLAN, null).withPlan(plan.withWarnings(List.of("It will fail.")));

        assertThat(report.digest()).isEqualTo(plan.digest());
        assertThat(TextReport.plan(report)).contains("Warning: It will fail.\nPlan: 1 to update");
        for (String file : List.of("report.json", "report.diff", "report.md", "report.html")) {
            assertThat(written(report, file)).contains("It will fail.");
        }
    }
}
