package io.jenkins.plugins.gitopsapply.review;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.review.source.ReviewedRevision;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("concurrent")
class ReviewTest {
    private static final String BUILD = "https://jenkins.example.com/job/config/job/PR-1/7/";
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

    private static RunResult review(
            ReviewedRevision revision, String account, boolean allowForks, boolean byCopy, RunAction action) {
        GitLogin usual = PromotionRun.login(Lab.setting("GITEA"));
        var login = new GitLogin(
                usual.prefix(),
                new HostSettings(GitHostKind.GITEA, null, null, allowForks),
                usual.credential(),
                usual.trust(),
                null,
                usual.author(),
                false);
        return RunResult.of(
                new ReviewOperation(
                        ManifestRun.connection(new ArgoCdLogin.TokenLogin(Lab.setting(account + "_TOKEN"))),
                        new GitAccess(null, null, List.of(login)),
                        revision,
                        new ReviewOptions(null, List.of("/metadata/labels/helm.sh~1chart"), byCopy, BUILD)),
                RunOptions.of(action, Duration.ofMinutes(5)));
    }

    private static RunResult asViewer(ReviewedRepository repository, int number) {
        return review(
                new ReviewedRevision(repository.url(), null, null, number, false),
                "VIEWER",
                false,
                false,
                RunAction.REVIEW);
    }

    private static Map<String, Change> byStem(Report report) {
        return report.changes().stream()
                .collect(Collectors.toMap(change -> Lab.withoutUnique(change.name()), change -> change));
    }

    private static String diffs(@Nullable Change application) {
        return requireNonNull(application).resources().stream()
                .map(Change::diff)
                .collect(joining());
    }

    private static List<String> rows(String comment) {
        return Lab.withoutUnique(comment)
                .lines()
                .filter(line -> line.startsWith("| "))
                .skip(1)
                .map(line -> line.replaceAll("\\]\\(\\S+\\)|[\\[`*]", ""))
                .toList();
    }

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
    void listsTheChildrenThatAParentOrASetWouldAddChangeOrDelete() {
        var repository = new ReviewedRepository(new ConfigRepository(Map.of("README.md", "The shop\n")));
        String suffix = Lab.unique("");
        String finalizer = "finalizers: [" + ArgoCdAnnotations.RESOURCES_FINALIZER + "]";
        BiFunction<String, String, String> child =
                (stem, source) -> ReviewedRepository.application(stem + suffix, finalizer, "source: {" + source + "}");
        String released = repository.commit("main", Map.of("pinned/map.yaml", Manifests.configMap("pinned", "1")));
        String pinned = repository.source("pinned").replace("main", "'%s'");
        Map<String, String> children = Map.of(
                "parent/dropped.yaml", child.apply("dropped", repository.source("dropped")),
                "parent/moved.yaml", child.apply("moved", repository.source("old")),
                "parent/pinned.yaml", child.apply("pinned", pinned.formatted(released)));
        var files = new HashMap<>(children);
        Stream.of("dropped", "old", "teams/leaving", "teams/staying")
                .forEach(folder ->
                        files.put(folder + "/map.yaml", Manifests.configMap(RepositoryPaths.name(folder), "1")));
        files.put("pinned/map.yaml", Manifests.configMap("pinned", "2"));
        String next = repository.commit("main", files);
        children.values().forEach(manifest -> Cluster.create("applications", "argocd", manifest));
        ReviewedRepository.register("parent", "source: {" + repository.source("parent") + "}");
        Cluster.create("applicationsets", "argocd", """
                {apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: teams%1$s}, spec: {goTemplate: true,
                 generators: [{git: {repoURL: '%2$s', revision: HEAD, directories: [{path: 'teams/*'}, {path: teams/skipped, exclude: true}]}}],
                 template: {metadata: {name: '{{ .path.basename }}%1$s'}, spec: {project: default, %3$s, source: {%4$s}}}}}""".formatted(
                suffix, repository.url(), Manifests.destination("default"), repository.source("{{.path.path}}")));
        Stream.of("leaving", "staying").forEach(stem -> Cluster.await("applications", "argocd", stem + suffix));
        repository.commit(
                "change",
                Map.of(
                        "parent/dropped.yaml",
                        "",
                        "dropped",
                        "",
                        "old",
                        "",
                        "new/map.yaml",
                        Manifests.configMap("old", "2"),
                        "parent/moved.yaml",
                        child.apply("moved", repository.source("new")),
                        "parent/pinned.yaml",
                        child.apply("pinned", pinned.formatted(next)),
                        "teams/leaving",
                        "",
                        "teams/joining/map.yaml",
                        Manifests.configMap("joining", "1"),
                        "teams/skipped/map.yaml",
                        Manifests.configMap("skipped", "1")));
        int number = repository.open("change");

        Report readOnly = asViewer(repository, number).succeeded();

        assertThat(rows(repository.comments(number).get(0)))
                .containsExactly(
                        "| dropped | deleted | ConfigMap dropped deleted |  |",
                        "| leaving | deleted | ConfigMap leaving deleted |  |",
                        "| joining | added | not evaluated |  |",
                        "| moved | changed | not evaluated | needs a sync |",
                        "| parent | changed | Application dropped deleted, 2 changed | needs a sync |",
                        "| pinned | changed | ConfigMap pinned changed | needs a sync |");
        assertThat(diffs(byStem(readOnly).get("pinned"))).contains("-  value: \"1\"", "+  value: \"2\"");

        Map<String, Change> byCopy = byStem(review(
                        new ReviewedRevision(repository.url(), "change", null, null, false),
                        "CI",
                        false,
                        true,
                        RunAction.REVIEW)
                .succeeded());

        assertThat(byCopy).containsOnlyKeys("dropped", "leaving", "joining", "moved", "parent", "pinned", "teams");
        assertThat(requireNonNull(byCopy.get("leaving")).action()).isEqualTo(Change.Action.DELETE);
        assertThat(diffs(byCopy.get("teams"))).contains("path: teams/joining");
        assertThat(diffs(byCopy.get("joining"))).contains("+  name: joining");
        assertThat(diffs(byCopy.get("moved")))
                .contains("-  value: \"1\"", "+  value: \"2\"")
                .doesNotContain("-preview-");
    }

    @Test
    void aChildIsNotDeletedWhereItsSetFollowsTheFolderThatMoves() {
        var repository = new ReviewedRepository(new ConfigRepository(Map.of("README.md", "The shop\n")));
        String suffix = Lab.unique("");
        UnaryOperator<String> set = folder -> """
                {apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: teams%1$s, namespace: argocd}, spec: {
                 generators: [{git: {repoURL: '%2$s', revision: HEAD, directories: [{path: '%5$s/*'}]}}],
                 template: {metadata: {name: '{{path.basename}}%1$s'}, spec: {project: default, %3$s, source: {%4$s}}}}}""".formatted(
                suffix, repository.url(), Manifests.destination("default"), repository.source("{{path}}"), folder);
        String map = Manifests.configMap("kept", "1");
        repository.commit("main", Map.of("root/set.yaml", set.apply("teams"), "teams/kept/map.yaml", map));
        Cluster.create("applicationsets", "argocd", set.apply("teams"));
        ReviewedRepository.register("root", "source: {" + repository.source("root") + "}");
        Cluster.await("applications", "argocd", "kept" + suffix);
        repository.commit("change", Map.of("root/set.yaml", set.apply("apps"), "teams", "", "apps/kept/map.yaml", map));

        Map<String, Change> changes = byStem(review(
                        new ReviewedRevision(repository.url(), "change", null, null, false),
                        "CI",
                        false,
                        false,
                        RunAction.PLAN)
                .succeeded());

        assertThat(requireNonNull(changes.get("kept")).action()).isEqualTo(Change.Action.UPDATE);
    }

    @Test
    void listsTheChildrenOfAGitGeneratorThatAnotherGeneratorPointsAtTheRepository() {
        var repository = new ReviewedRepository(
                new ConfigRepository(Map.of("teams/old/map.yaml", Manifests.configMap("old", "1"))));
        String suffix = Lab.unique("");
        Cluster.create("applicationsets", "argocd", """
                {apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: teams%1$s}, spec: {
                 generators: [{matrix: {generators: [{list: {elements: [{repo: '%2$s', branch: main}]}},
                   {git: {repoURL: '{{repo}}', revision: '{{branch}}', directories: [{path: 'teams/*'}]}}]}}],
                 template: {metadata: {name: '{{path.basename}}%1$s'}, spec: {project: default, %3$s, source: {%4$s}}}}}""".formatted(
                        suffix, repository.url(), Manifests.destination("default"), repository.source("{{path}}")));
        repository.commit("change", Map.of("teams/new/map.yaml", Manifests.configMap("new", "1")));

        Map<String, Change> changes = byStem(review(
                        new ReviewedRevision(repository.url(), "change", null, null, false),
                        "CI",
                        false,
                        false,
                        RunAction.PLAN)
                .succeeded());

        assertThat(changes).containsOnlyKeys("new");
        assertThat(requireNonNull(changes.get("new")).action()).isEqualTo(Change.Action.CREATE);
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
