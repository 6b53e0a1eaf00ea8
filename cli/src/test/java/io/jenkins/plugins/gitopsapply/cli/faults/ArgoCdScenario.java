package io.jenkins.plugins.gitopsapply.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.cli.Terminal;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Logs in, applies several kinds over what others have written, syncs and waits. */
final class ArgoCdScenario extends Scenario {
    private final Workload workload = new Workload();
    private final String project = Roles.newProject("ci");
    private final String added = Lab.unique("added");
    private final String set = Lab.unique("set");
    private final String cluster = Declarations.newServer();
    private final String token;
    private final String server;

    ArgoCdScenario(Path folder, FaultInjector injector) throws IOException {
        super(folder, injector);
        token = Roles.issue(project, "ci");
        Cluster.patch("appprojects", "argocd", project, "metadata: {labels: {theirs: kept}}");
        workload.repository().commit(Map.of("more/more.yaml", Manifests.configMap("more", "x")));
        Cluster.create(
                "applications", "argocd", workload.manifest("labels: {theirs: kept}", "HEAD", "project: default"));
        String url = workload.repository().url();
        Files.writeString(
                folder.resolve("all.yaml"),
                String.join(
                        "\n---\n",
                        Manifests.project(project, Manifests.OPEN_PROJECT + ", roles: [{name: ci}]"),
                        Declarations.template(url + "/", "username: ci, password: " + Declarations.SECRET),
                        Declarations.repository(url, "name: shop"),
                        Declarations.cluster(cluster, set, "", Declarations.login(Lab.setting("KUBERNETES_TOKEN"))),
                        workload.manifest("labels: {ours: added}", "main", ""),
                        workload.manifest("", "main", "project: " + project)
                                .replace("path: app", "path: more")
                                .replace("name: " + workload.name(), "name: " + added),
                        Declarations.set(set, project, "one")));
        server = "http://" + proxy("argocd", Lab.setting("ARGOCD"));
        terminal.set("ARGOCD_AUTH_USERNAME", "admin").set("ARGOCD_AUTH_PASSWORD", Lab.setting("PASSWORD"));
    }

    @Override
    List<String> arguments() {
        return List.of("apply", "-f", "all.yaml", "--sync", "--wait", "--server", server);
    }

    @Override
    void checkNothingIsLost() {
        assertThat(Roles.works(token)).as("the role's token").isTrue();
        assertThat(List.of(Cluster.project(project), Cluster.application(workload.name())))
                .extracting(object -> Json.text(object, "/metadata/labels/theirs"))
                .containsOnly("kept");
    }

    @Override
    void checkDoneOnce(boolean inOneRun) {
        String url = workload.repository().url();
        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(Cluster.get("configmaps", workload.name(), "more").isObject())
                .isTrue();
        assertThat(Cluster.application(set + "-one").isObject()).isTrue();
        assertThat(Declarations.stored(url, "name")).isEqualTo("shop");
        assertThat(Declarations.stored(url + "/", "password")).isEqualTo(Declarations.SECRET);
        assertThat(Declarations.stored(cluster, "name")).isEqualTo(set);
        // A rerun cannot tell a sync that is still running from another's, and rightly syncs after it.
        assertThat(List.of(workload.name(), added))
                .extracting(
                        name -> Cluster.application(name).at("/status/history").size())
                .as("syncs")
                .allMatch(count -> count == 1 || (count == 2 && !inOneRun));
    }

    @Override
    void cleanUp() {
        new Terminal(folder).connected().run("destroy", "-f", "all.yaml").succeeded();
    }
}
