package io.jenkins.plugins.gitopsapply.review.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.git.CommitContent;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import io.jenkins.plugins.gitopsapply.review.source.RepositoryName;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The generators of sets that a read-only account cannot run. */
class ChildrenByPathTest {
    private static final String URL = "https://git.example.com/shop/config.git";
    private static final Subject SET = new Subject(ArgoCdCrds.APPLICATION_SET, "shop", null);
    private static final String FOLDERS =
            "{git: {repoURL: 'git@git.example.com:shop/config', revision: main, directories: [{path: 'apps/*'}]}}";
    private static final String FILES =
            "{git: {repoURL: '" + URL + "', revision: main, files: [{path: 'apps/**/config.json'}]}}";

    private final Snapshot before = files(
            Snapshot.empty("main"),
            Map.of(
                    "apps/old/config.json",
                    "{team: {name: a}}",
                    "apps/web/config.json",
                    "{team: {name: b}, size: 1}",
                    "apps/.hidden/map.yaml",
                    "a: b"));
    private final Snapshot after = files(
            before,
            Map.of(
                    "apps/old/config.json",
                    "",
                    "apps/web/config.json",
                    "{team: {name: b}, size: 2}",
                    "apps/New_One/config.json",
                    "{team: {name: c}}",
                    "apps/.hidden/map.yaml",
                    ""));
    private final ComparedCommits commits =
            new ComparedCommits(RepositoryName.of(URL), "main", true, before, after, before);
    private final Finding finding = new Finding(SET, MissingNode.getInstance());

    private static Snapshot files(Snapshot snapshot, Map<String, String> files) {
        return snapshot.with(CommitContent.ofTexts(files, "Edit").files());
    }

    private static JsonNode set(String generator, String name) {
        return Cluster.tree("spec: {generators: [" + generator + "], template: {metadata: {name: '" + name + "'}}}");
    }

    /** @param children each as NAME:PATH */
    private List<String> changes(JsonNode old, JsonNode wanted, String... children) {
        Map<Subject, JsonNode> live = Stream.of(children)
                .map(child -> child.split(":", 2))
                .collect(Collectors.toMap(
                        child -> new Subject(ArgoCdCrds.APPLICATION, child[0], null),
                        child -> Cluster.tree("spec: {source: {path: " + child[1] + "}}")));
        return new ChildrenByPath(finding, live, commits)
                .find(old, wanted).stream()
                        .map(child ->
                                child.action().word() + " " + child.subject().name())
                        .toList();
    }

    @Test
    void namesChildrenByTheContentOfTheirFiles() {
        JsonNode set = set(FILES, "{{.team.name}}-{{ index .path.segments 0 }}");

        assertThat(SetReview.isTouched(set, commits)).isTrue();
        assertThat(SetReview.isTouched(set(FILES.replace("main", "other"), "a"), commits))
                .isFalse();
        assertThat(changes(set, set, "a-apps:chart", "b-apps:chart"))
                .containsExactlyInAnyOrder("delete a-apps", "update b-apps", "create c-apps");
        assertThat(finding.isEvaluated()).isFalse();
    }

    @Test
    void multipliesAMatrixAndFollowsAChangedList() {
        String matrix = "{matrix: {generators: [" + FOLDERS + ", {list: {elements: [%s]}}]}}";
        String name = "{{path.basenameNormalized}}-{{env}}";

        assertThat(changes(
                        set(matrix.formatted("{env: dev}, {env: prod}"), name),
                        set(matrix.formatted("{env: prod}"), name),
                        "old-dev:x",
                        "old-prod:x",
                        "web-dev:x",
                        "web-prod:x"))
                .containsExactlyInAnyOrder(
                        "delete old-dev", "delete old-prod", "delete web-dev", "create new-one-prod");
        assertThat(finding.isEvaluated()).isTrue();
    }

    @Test
    void deletesOnlyTheChildrenThatReadTheFolderWhereTheNameIsNotKnown() {
        JsonNode set = set("{matrix: {generators: [" + FOLDERS + ", {clusters: {}}]}}", "{{name}}-{{path.basename}}");

        assertThat(changes(set, set, "eu-old:apps/old/eu", "eu-very-old:apps/very-old"))
                .containsExactlyInAnyOrder("delete eu-old", "create {{name}}-New_One (apps/New_One)");
        assertThat(finding.isEvaluated()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "repoURL: '{{.values.repo}}', revision: main, directories: [{path: 'apps/*'}]",
                "repoURL: URL, revision: '{{if .dev}}dev{{else}}main{{end}}', directories: [{path: 'apps/*'}]",
                "repoURL: URL, revision: main, directories: [{path: '{{.values.folder}}'}]",
                "repoURL: URL, revision: main, directories: [{path: 'apps/*'}, {path: 'apps/{{old}}', exclude: true}]",
                "repoURL: URL, revision: main, files: [{path: '{{if .dev}}dev{{else}}apps{{end}}/old/config.json'}]",
                "repoURL: URL, revision: main, files: [{path: './{{.values.folder}}/old'}]"
            })
    void saysThatItCannotEvaluateAGitGeneratorThatOnlyArgoCdCanFillIn(String git) {
        JsonNode set = set(
                "{matrix: {generators: [{clusters: {}}, {git: {" + git.replace("URL,", "'" + URL + "',") + "}}]}}",
                "{{path.basename}}");

        assertThat(SetReview.isTouched(set, commits)).isTrue();
        assertThat(changes(set, set, "old:apps/old", "web:apps/web")).containsExactly("update old");
        assertThat(finding.isEvaluated()).isFalse();
    }

    @Test
    void skipsATemplatedGitGeneratorOnlyWhereItCannotFindAChangedFile() {
        String matrix = "{matrix: {generators: [%s, " + FOLDERS.replace("main", "'{{branch}}'") + "]}}";
        String other = "{list: {elements: [{env: a, branch: other}]}}";
        String merged =
                "{merge: {mergeKeys: [env], generators: [" + other + ", " + other.replace("other", "main") + "]}}";

        assertThat(SetReview.isTouched(set(matrix.formatted(other), "a"), commits))
                .isFalse();
        assertThat(SetReview.isTouched(
                        set(matrix.formatted("{clusters: {}}").replace("apps/", "teams/"), "a"), commits))
                .isFalse();
        assertThat(SetReview.isTouched(set(matrix.formatted(merged), "a"), commits))
                .isTrue();
    }

    @Test
    void claimsNothingOfASetWithASelector() {
        JsonNode set = set(FOLDERS.replaceFirst("}$", ", selector: {matchLabels: {a: b}}}"), "{{path.basename}}");

        assertThat(changes(set, set, "old:apps/old", "web:apps/web")).containsExactly("update old");
        assertThat(finding.isEvaluated()).isFalse();
    }
}
