package io.jenkins.plugins.gitopsapply.review;

import static io.jenkins.plugins.gitopsapply.review.Reviews.asViewer;
import static io.jenkins.plugins.gitopsapply.review.Reviews.byStem;
import static io.jenkins.plugins.gitopsapply.review.Reviews.diffs;
import static io.jenkins.plugins.gitopsapply.review.Reviews.review;
import static io.jenkins.plugins.gitopsapply.review.Reviews.rows;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.review.source.ReviewedRevision;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reviews of changes that add, change or delete the children of a parent application or an ApplicationSet. */
@Tag("concurrent")
class ChildrenReviewTest {
    private static Map<String, Change> reviewBranch(ReviewedRepository repository, boolean byCopy, RunAction action) {
        var branch = new ReviewedRevision(repository.url(), "change", null, null, false);
        return byStem(review(branch, "CI", false, byCopy, action).succeeded());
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

        Map<String, Change> byCopy = reviewBranch(repository, true, RunAction.REVIEW);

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

        Map<String, Change> changes = reviewBranch(repository, false, RunAction.PLAN);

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

        Map<String, Change> changes = reviewBranch(repository, false, RunAction.PLAN);

        assertThat(changes).containsOnlyKeys("new");
        assertThat(requireNonNull(changes.get("new")).action()).isEqualTo(Change.Action.CREATE);
    }
}
