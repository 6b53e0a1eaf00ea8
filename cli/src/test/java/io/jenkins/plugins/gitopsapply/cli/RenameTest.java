package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenameTest {
    private static final String FINALIZER = "finalizers: [" + ArgoCdAnnotations.RESOURCES_FINALIZER + "]";

    @TempDir
    Path folder;

    private Program run(String owner, String command, String... manifests) throws IOException {
        Files.writeString(folder.resolve("in.yaml"), String.join("---\n", manifests));
        return new Terminal(folder).connected().run((command + " -f in.yaml --prune --owner " + owner).split(" "));
    }

    private static String uid(Workload workload) {
        return Json.text(Cluster.get("configmaps", workload.name(), "settings"), "/metadata/uid");
    }

    @Test
    void aRenamedApplicationKeepsItsResourcesWhileAnotherIsDeletedWithThem() throws IOException {
        var web = new Workload();
        var other = new Workload();
        String old = web.name();
        String manifest = web.manifest(FINALIZER, "main", "syncPolicy: {automated: {prune: true, selfHeal: true}}");
        String renamed = manifest.replace("{name: " + old, "{name: " + old + "-new");
        String pair = old + "=" + old + "-new";
        run(old, "apply --sync --wait", manifest, other.manifest(FINALIZER, "main", ""))
                .succeeded();
        String uid = uid(web);

        Program refused = run(old, "apply --strict", renamed);
        assertThat(refused.output()).containsOnlyOnce("looks like a rename");
        assertThat(refused.errors()).contains("is a warning", "pass " + pair + " with --rename");
        assertThat(run(old, "apply --rename " + old + "=typo", renamed).errors())
                .contains("does not declare");
        assertThat(run(old, "apply --rename typo=" + old + "-new", renamed).errors())
                .contains("Correct the old name");
        assertThat(run(old, "apply --rename " + pair, manifest, renamed).errors())
                .contains("still declares");

        String apply = "apply --strict --cascade --sync --wait --rename " + pair;
        assertThat(run(old, apply, renamed).succeeded()).contains("It is renamed to", "Result: 1 created, 2 deleted.");

        assertThat(uid(web)).isNotEmpty().isEqualTo(uid);
        assertThat(uid(other)).isEmpty();
        assertThat(Cluster.application(old).isMissingNode()).isTrue();
        assertThat(run(old, apply, renamed).succeeded()).contains("Plan: no changes");

        new Terminal(folder)
                .connected()
                .run("destroy", "--name", "argocd/" + old + "-new", "--owner", old)
                .succeeded();
        assertThat(uid(web)).as("the new application has taken it over").isEmpty();
    }

    @Test
    void aChartWhoseReleaseWouldGetAnotherNameGetsAWarning() throws IOException {
        String old = Lab.unique("chart");
        String command = "plan --no-validate --rename " + old + "=" + old + "-new";
        run(old, "apply --no-validate", Manifests.application(old, "", "helm: {skipCrds: true}", ""))
                .succeeded();

        assertThat(run(old, command, Manifests.application(old + "-new", "", "helm: {skipCrds: true}", ""))
                        .succeeded())
                .contains("Set its helm.releaseName to \"" + old + "\"");
        run(old, command + " --strict", Manifests.application(old + "-new", "", "helm: {releaseName: " + old + "}", ""))
                .succeeded();
        new Terminal(folder)
                .connected()
                .run("destroy", "--name", old, "--owner", old)
                .succeeded();
    }
}
