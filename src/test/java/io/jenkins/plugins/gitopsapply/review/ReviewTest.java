package io.jenkins.plugins.gitopsapply.review;

import static io.jenkins.plugins.gitopsapply.review.Reviews.BUILD;
import static io.jenkins.plugins.gitopsapply.review.Reviews.asViewer;
import static io.jenkins.plugins.gitopsapply.review.Reviews.byStem;
import static io.jenkins.plugins.gitopsapply.review.Reviews.diffs;
import static io.jenkins.plugins.gitopsapply.review.Reviews.review;
import static io.jenkins.plugins.gitopsapply.review.Reviews.rows;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.review.source.ReviewedRevision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("concurrent")
class ReviewTest {
    private static final String HOSTILE =
            "``` </details> @ops #1 <img src=x> [here](https://evil.example.com) | /merge";
    private static final String CHART = "{apiVersion: v2, name: web, version: %s}\n";
    private static final String TEMPLATE = """
            apiVersion: v1
            kind: ConfigMap
            metadata:
              name: {{ .Release.Name }}
              labels:
                helm.sh/chart: web-{{ .Chart.Version }}
            data:
              token-file: |
                colour = {{ .Values.colour }}
                nonce = {{ randAlphaNum 16 }}
              seed: s{{ .Values.seed | default (randAlphaNum 4) }}
              link: https://{{ .Values.colour }}.example.com/{{ randAlphaNum 16 }}
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata:
              name: {{ .Release.Name }}-{{ randAlpha 8 | lower }}
            """;
    private static final String SECRET =
            "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {key: %s}}";

    @Test
    void showsWhatTheRequestItselfChangesInOneCommentThatLaterRunsEdit() {
        var repository = new ReviewedRepository(new ConfigRepository());
        String base = repository.commit(
                "main",
                Map.of(
                        "chart/Chart.yaml",
                        CHART.formatted("1.0.0"),
                        "chart/templates/all.yaml",
                        TEMPLATE,
                        "values/blue.yaml",
                        "colour: blue\n",
                        "values/same.yaml",
                        "colour: grey\n",
                        "vault/login.yaml",
                        SECRET.formatted("first-s3cr3t"),
                        "other/map.yaml",
                        Manifests.configMap("other", "1")));
        String staging = ReviewedRepository.register("staging", "source: {" + repository.source("staging") + "}");
        ReviewedRepository.register(
                "prod",
                "source: {repoURL: '" + repository.url().replace(".git", "")
                        + "', path: ./prod/, targetRevision: HEAD}");
        var charts = new ArrayList<String>();
        for (String values : List.of("blue", "same")) {
            charts.add(ReviewedRepository.register(
                    values,
                    "sources: [{%s, helm: {valueFiles: [$values/values/%s.yaml]}}, {repoURL: '%s', targetRevision: main, ref: values}]"
                            .formatted(repository.source("chart"), values, repository.url())));
        }
        ReviewedRepository.register(
                "dry",
                "sourceHydrator: {drySource: {" + repository.source("prod")
                        + "}, syncSource: {targetBranch: hydrated, path: out}}");
        ReviewedRepository.register("vault", "source: {" + repository.source("vault") + "}");
        ReviewedRepository.register("other", "source: {" + repository.source("other") + "}");
        repository.commit(
                "change",
                Map.of(
                        "base/web.yaml",
                        ConfigRepository.cronJob("web", ConfigRepository.WEB + ":0")
                                .replace("0 0 1 1 *", HOSTILE),
                        "chart/Chart.yaml",
                        CHART.formatted("1.0.1"),
                        "values/blue.yaml",
                        "colour: navy\nseed: ame1\n",
                        "vault/login.yaml",
                        SECRET.formatted("second-s3cr3t")));
        int number = repository.open("change");
        repository.commit(
                "main",
                Map.of(
                        "prod/kustomization.yaml",
                        ConfigRepository.overlay("2"),
                        "values/same.yaml",
                        "colour: white\n",
                        "newer/kustomization.yaml",
                        "resources: [../base]\n",
                        "other/map.yaml",
                        Manifests.configMap("other", "2")));
        ReviewedRepository.register("newer", "source: {" + repository.source("newer") + "}");
        Lab.await(
                "staging was never compared",
                () -> !Cluster.application(staging).at("/status/resources").isEmpty());

        Supplier<JsonNode> cached = () -> ManifestRun.asAdmin(
                "GET",
                "applications/" + charts.get(0) + "/manifests?sourcePositions=1&sourcePositions=2"
                        + ("&revisions=" + base).repeat(2),
                null);
        JsonNode deployable = cached.get();

        RunResult first = asViewer(repository, number);

        Map<String, Change> changes = byStem(first.succeeded());
        assertThat(diffs(changes.get("prod")))
                .contains("-  schedule: 0 0 1 1 *")
                .doesNotContain("web:2");
        assertThat(diffs(changes.get("blue")))
                .contains("-    colour = blue", "+    colour = navy", "nonce = (random)")
                .contains("-  seed: (random)", "+  seed: same1", "+  link: https://navy.example.com/(random)")
                .doesNotContain("1.0.1");
        assertThat(cached.get())
                .as("the random values that a sync would deploy")
                .isEqualTo(deployable);
        assertThat(first.everything()).doesNotContain("s3cr3t");
        assertThat(requireNonNull(first.report().review()).untouched()).isEqualTo(2);
        String comment = repository.comments(number).get(0);
        assertThat(rows(comment))
                .filteredOn(row -> row.startsWith("| dry "))
                .singleElement()
                .asString()
                .contains(ManifestRun.atLeast(3, 4) ? "CronJob web changed" : "not evaluated");
        assertThat(rows(comment))
                .filteredOn(row -> !row.startsWith("| dry "))
                .containsExactly(
                        "| blue | changed | ConfigMap blue changed | needs a sync |",
                        "| prod | changed | CronJob web changed | needs a sync |",
                        "| staging | changed | CronJob web changed | needs a sync |",
                        "| newer | not evaluated |  | needs a sync |",
                        "| vault | not comparable | Secrets not comparable | needs a sync |",
                        "| same | unchanged |  |  |");
        assertThat(comment)
                .contains(
                        "Already OutOfSync without this pull request",
                        "Newer commits of `main`",
                        "changed at `spec.schedule`",
                        "These render as before",
                        "Random in each render",
                        BUILD);
        assertThat(repository.statuses(number))
                .singleElement()
                .satisfies(status -> assertThat(status.toString())
                        .contains("\"success\"", "applications changed", "not evaluated, 1 not comparable", BUILD));

        repository.update(
                number,
                "change",
                Map.of("staging/kustomization.yaml", "resources: ['" + HOSTILE.replace(":/", "") + "']\n"));

        assertThat(asViewer(repository, number).failure()).contains(staging, "@ops");
        assertThat(repository.statuses(number))
                .singleElement()
                .satisfies(status -> assertThat(Json.text(status, "/status")).isEqualTo("failure"));
        assertThat(repository.comments(number)).singleElement().satisfies(edited -> {
            assertThat(rows(edited)).startsWith("| staging | failed to render |  |  |");
            String html = repository.asHtml(edited);
            assertThat(html).contains("@ops").doesNotContain("<img");
            assertThat(Pattern.compile("href=\"([^\"]*)")
                            .matcher(html)
                            .results()
                            .map(link -> link.group(1)))
                    .isNotEmpty()
                    .allMatch(link ->
                            link.equals(BUILD) || link.contains("/applications/argocd/") || link.startsWith("#"));
        });
    }

    @Test
    void rendersAForkOnlyWhereTheGitHostAllowsIt() {
        var repository = new ReviewedRepository(new ConfigRepository());
        ReviewedRepository.register("prod", "source: {" + repository.source("prod") + "}");
        int number = repository.openFromFork(Map.of("prod/kustomization.yaml", ConfigRepository.overlay("forked")));
        String head = repository.head(number);
        Function<ReviewedRevision, String> refusal = revision ->
                review(revision, "VIEWER", false, false, RunAction.PLAN).failure();

        assertThat(refusal.apply(new ReviewedRevision(repository.url(), head, null, null, false)))
                .contains("may come from a fork", "`allowForks`");
        assertThat(refusal.apply(
                        new ReviewedRevision(repository.url(), "refs/pull/" + number + "/head", null, null, false)))
                .contains("neither a branch");
        assertThat(refusal.apply(new ReviewedRevision(repository.url(), "main", null, null, true)))
                .contains("comes from a fork");
        assertThat(refusal.apply(new ReviewedRevision(repository.url(), "f".repeat(40), null, number, false)))
                .contains("is at " + Revisions.shortened(head));
        assertThat(refusal.apply(new ReviewedRevision(repository.url(), null, null, number, false)))
                .contains("comes from a fork");
        int branchless =
                repository.openWithoutBranch(Map.of("prod/kustomization.yaml", ConfigRepository.overlay("forked")));
        assertThat(branchless).isNotEqualTo(number);
        assertThat(refusal.apply(new ReviewedRevision(repository.url(), null, null, branchless, false)))
                .contains("not from a branch");
        assertThat(repository.comments(number)).isEmpty();

        assertThat(asViewer(repository, number).everything()).doesNotContain("forked");
        assertThat(repository.comments(number)).singleElement().asString().contains("comes from a fork");
        assertThat(repository.statuses(number).toString()).contains("\"failure\"");

        review(
                        new ReviewedRevision(repository.url(), null, null, number, true),
                        "VIEWER",
                        true,
                        false,
                        RunAction.REVIEW)
                .succeeded();
        assertThat(repository.comments(number)).singleElement().asString().contains("web:forked");
    }
}
