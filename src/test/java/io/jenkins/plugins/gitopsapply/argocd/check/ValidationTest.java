package io.jenkins.plugins.gitopsapply.argocd.check;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.BooleanNode;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValidationTest {
    /** Each line of the file that ends in {@code #! words} must be reported, with those words, and no other line. */
    @Test
    void listsEveryProblemWithItsLineAndWritesNothing() throws IOException {
        String good = Lab.unique("good");
        String yaml = Files.readString(Path.of("src/test/resources/manifests/problems.yaml"))
                .replace("GOOD", good);
        RunResult result = ManifestRun.given(yaml).apply();
        result.failure();
        List<String> reported = requireNonNull(result.report().error()).details();

        List<String> lines = yaml.lines().toList();
        int expected = 0;
        for (int i = 0; i < lines.size(); i++) {
            String[] marks = lines.get(i).split(" #! ", -1);
            for (int mark = 1; mark < marks.length; mark++, expected++) {
                String location = "in.yaml:" + (i + 1) + ": ";
                String words = marks[mark];
                assertThat(reported)
                        .as(location + words)
                        .anyMatch(problem -> problem.startsWith(location) && problem.contains(words));
            }
        }
        assertThat(reported).hasSize(expected);
        assertThat(Cluster.project(good).isMissingNode()).isTrue();
    }

    @Test
    void refusesAFieldThatThisVersionWouldDrop() {
        // The field is new in Argo CD 3.5.
        String name = Lab.unique("newer");

        RunResult result = ManifestRun.given(Manifests.application(name, "", "tagPrefix: web/", ""))
                .unvalidated()
                .apply();

        assertThat(result.failure()).contains("unknown field spec.source.tagPrefix", "would drop it");
        assertThat(Cluster.application(name).isMissingNode()).isTrue();
    }

    @Test
    void acceptsAFieldThatThePublishedSchemaMisspells() {
        String name = Lab.unique("paused");

        ManifestRun.given(Manifests.application(name, "", "", "syncPolicy: {automated: {enabled: false}}"))
                .unvalidated()
                .apply()
                .succeeded();

        assertThat(Cluster.application(name).at("/spec/syncPolicy/automated/enabled"))
                .isEqualTo(BooleanNode.FALSE);
    }

    @Test
    void needsTheProjectToApplyButNotToPlan() {
        ManifestRun orphan = ManifestRun.given(Manifests.application(Lab.unique("orphan"), "", "", "project: not-yet"));
        assertThat(orphan.plan().console()).contains("Warning: in.yaml:4: ", "its project \"not-yet\" does not exist");
        assertThat(orphan.apply().failure())
                .startsWith("in.yaml:4: ")
                .contains("its project \"not-yet\" does not exist");
    }

    @Test
    void refusesAnIgnorePathThatCouldNeverMatch() {
        String failure = ManifestRun.given(Manifests.application("ignored", "", "", ""))
                .ignoring("/spec/source/helm/parameter", "status.sync", "spec.sources.path")
                .plan()
                .failure();
        assertThat(failure)
                .contains(
                        "3 problems",
                        "Did you mean \"parameters\"?",
                        "\"status.sync\" in `ignore` is not a path into spec",
                        "must pick a list's item");
    }

    @Test
    void reportsBadInputEvenWhenTheServerIsAway() {
        ArgoCdConnection away = ManifestRun.connection("127.0.0.1:1", new ArgoCdLogin.TokenLogin("unused"));
        assertThat(ManifestRun.given("# nothing yet").through(away).plan().failure())
                .startsWith("in.yaml: there is no manifest here");
    }
}
