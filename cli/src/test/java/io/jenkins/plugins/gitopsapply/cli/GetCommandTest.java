package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

    @Test
    void showsAProjectAsTablesAndExportsOnlyWhatIsNotGenerated() {
        String project = Lab.unique("shop");
        String inProject = "project: " + project;
        var parent = new Workload();
        parent.commit("child.yaml", Manifests.application(project + "-child", "namespace: argocd", "", inProject));
        String set = Manifests.object(
                "ApplicationSet",
                project + "-set",
                "",
                "generators: [{list: {elements: [{}]}}], template: {metadata: {name: %s-generated}, spec: {%s, %s, source: {%s}}}"
                        .formatted(project, inProject, Manifests.destination("default"), Manifests.nowhere()));
        ManifestRun.given(
                        Manifests.project(project, Manifests.OPEN_PROJECT), set, parent.manifest("", "main", inProject))
                .owner(project)
                .with(DeployOption.SYNC)
                .apply()
                .succeeded();
        ManifestRun.given(Manifests.application(project + "-manual", "", "", inProject))
                .unvalidated()
                .apply()
                .succeeded();
        Terminal terminal = new Terminal(folder).connected();
        Function<String, Program> get = arguments -> terminal.run(("get " + arguments).split(" "));
        Function<String, List<String>> names =
                arguments -> Json.items(Json.parse(get.apply(arguments + " -o json --project " + project)
                                        .succeeded())
                                .path("objects"))
                        .map(object -> Json.text(object, "/metadata/name").replace(project, "shop"))
                        .toList();
        Lab.await("the children did not appear", () -> names.apply("app").size() == 4);
        ManifestRun.asAdmin("GET", "applications/" + parent.name() + "?refresh=normal", null);

        assertThat(names.apply("all --export")).containsExactly("shop", parent.name(), "shop-manual", "shop-set");
        assertThat(names.apply("app --export --include-generated")).contains("shop-child", "shop-generated");
        assertThat(names.apply("app " + project + "-generated --export")).containsExactly("shop-generated");
        assertThat(names.apply("all --unowned")).containsExactly("shop-manual");
        assertThat(get.apply("app --project " + project + "x").errors()).contains("can see is in the project");

        String commit = parent.head().substring(0, 7);
        assertThat(get.apply("all --table status --project " + project)
                        .succeeded()
                        .lines()
                        .map(line -> line.replaceAll(" +", " ")))
                .hasSize(7)
                .anyMatch(line ->
                        line.startsWith("KIND NAME PROJECT SYNC HEALTH REVISION LAST SYNC POLICY DESTINATION OWNER"))
                .anyMatch(line -> line.startsWith(String.join(
                        " ",
                        "Application",
                        parent.name(),
                        project,
                        "Synced Healthy",
                        commit,
                        "Succeeded Manual in-cluster/" + parent.name(),
                        project)));
        assertThat(get.apply("app " + parent.name() + " --table history").succeeded())
                .matches("APPLICATION +ID +DEPLOYED +REVISION +TARGET +BY\n\\S+ +0 +\\S+Z +" + commit + " +main +ci\n");
        assertThat(get.apply("app " + parent.name() + " --table resources").succeeded())
                .containsPattern(":ConfigMap:" + parent.name() + "/settings +Synced");
        assertThat(get.apply("proj --table history").errors()).contains("is only for applications");
    }
}
