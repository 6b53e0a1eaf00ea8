package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GetCommandTest {
    @TempDir
    Path folder;

    @Test
    void exportsBySelectorWithSecretsMaskedAndPrunesByOwner() throws IOException {
        String team = Lab.unique("team");
        String secretive = Manifests.application(
                team + "-a",
                "labels: {team: " + team + "}",
                "helm: {parameters: [{name: greeting, value: '${HUSH}'}]}",
                "");
        Files.writeString(folder.resolve("a.yaml"), secretive);
        Files.writeString(
                folder.resolve("b.yaml"), Manifests.application(team + "-b", "labels: {team: " + team + "}", "", ""));
        Files.writeString(folder.resolve("hush.txt"), "a-planted-secret");
        Terminal terminal = new Terminal(folder).connected();
        Function<String, Program> run = command -> terminal.run(command.split(" "));
        run.apply("apply -f a.yaml b.yaml --no-validate --secret-file HUSH=hush.txt --owner " + team)
                .succeeded();
        Lab.await(
                "it is not compared",
                () -> Cluster.application(team + "-a")
                        .at("/status/sync/comparedTo/source")
                        .has("helm"));

        JsonNode report = Json.parse(run.apply("get app " + team + "-a -o json").succeeded());
        assertThat(report.at("/objects/0/status/sync").toString()).contains("(masked)");
        assertThat(report.toString()).doesNotContain("a-planted-secret");
        assertThat(run.apply("get app -l team=nobody-" + team).errors())
                .contains("No Application that \"ci\" can see matches");
        assertThat(run.apply("get aplication").errors()).contains("Did you mean \"Application\"?");

        String exported = run.apply("get Application --export -l team=" + team).succeeded();
        assertThat(exported).startsWith("apiVersion: ").contains("---", team + "-b");
        Files.writeString(folder.resolve("export.yaml"), exported);
        assertThat(run.apply("apply -f export.yaml --owner " + team).errors()).contains("is masked, as in an export");

        String prune = "apply -f b.yaml --prune --owner " + team;
        assertThat(run.apply(prune + " --max-deletes 0").errors()).contains(" is 0. Check that the input is complete");
        run.apply(prune).succeeded();
        assertThat(Cluster.application(team + "-a").isMissingNode()).isTrue();
    }
}
