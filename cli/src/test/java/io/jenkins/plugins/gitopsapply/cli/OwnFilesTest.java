package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a run or Jenkins leaves among the manifests is not taken for one. */
class OwnFilesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void declareAProject() throws IOException {
        Files.writeString(folder.resolve("project.yaml"), Manifests.project(Lab.unique("own"), ""));
    }

    private Program run(String command) {
        return new Terminal(folder).connected().run(command.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plan -f .                       | plan -f .
            plan -f . --report-dir out/plan | plan -f .
            plan -f * --report-dir .        | plan -f * --report-dir .
            plan -f **                      | plan -f **
            plan -f project.yaml            | plan -f project.yaml gitops-apply-report
            plan -f * --report-dir .        | plan -f project.yaml report.json report.md --report-dir .
            """)
    void aSecondRunDoesNotReadTheFirstOnesReport(String first, String second) {
        assertThat(run(first).succeeded()).contains("Plan: 1 to create.");
        assertThat(run(second).succeeded()).contains("Plan: 1 to create.");
    }

    @Test
    void passesOverSavedReportsAndJenkinsTemporaryFolders() throws IOException {
        Files.writeString(
                folder.resolve("plan.json"), run("plan -f . --output json").succeeded());
        Files.copy(Promised.path("1/report.json"), folder.resolve("earlier.json"));
        Files.writeString(
                Files.createDirectories(folder.resolve("deploy@tmp/secretFiles/1"))
                        .resolve("kubeconfig.yaml"),
                "{apiVersion: v1, kind: Config}");

        assertThat(run("plan -f .").succeeded()).contains("Plan: 1 to create.");
    }

    @Test
    void stillReadsAManifestThatIsNamedLikeAReport() throws IOException {
        run("plan -f . --report-dir .").succeeded();
        Files.writeString(folder.resolve("report.yaml"), Manifests.project(Lab.unique("own"), ""));
        Files.writeString(
                Files.createDirectory(folder.resolve("apps")).resolve("report.json"),
                "{\"kind\": \"AppProject\", \"metadata\": {\"name\": \"" + Lab.unique("own") + "\"}, \"spec\": {}}");

        assertThat(run("plan -f .").succeeded()).contains("Plan: 3 to create.");
    }

    @Test
    void aFolderWhoseManifestsAreGoneIsStillAnError() throws IOException {
        run("plan -f project.yaml --report-dir apps/out").succeeded();

        assertThat(run("plan -f project.yaml apps").errors()).contains("apps: no manifest file matches.");
        assertThat(run("plan -f apps/out").errors()).contains("there is no manifest here");
    }
}
