package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Applications move between an owner, a set and a parent application, and are never deleted on the way. */
class HandoverTest {
    private static final String FINALIZER = "finalizers: [resources-finalizer.argocd.argoproj.io]";

    private final String name = Lab.unique("moving");
    private final String web = name + "-web";
    private final String db = name + "-db";

    private static String plain(String application) {
        return Manifests.application(application, "namespace: argocd, " + FINALIZER, "", "project: default");
    }

    /** Whatever it is called, it generates NAME-ELEMENT. */
    private String set(String called, String... elements) {
        return Declarations.set(name, "default", elements).replace("{name: " + name + ",", "{name: " + called + ",");
    }

    private String keeping(String set) {
        return set.replaceFirst("metadata: \\{", "metadata: {" + FINALIZER + ", ")
                .replace(
                        "generators:",
                        "syncPolicy: {applicationsSync: create-update, preserveResourcesOnDeletion: true}, generators:");
    }

    private ManifestRun owned(String... documents) {
        return ManifestRun.given(documents).unvalidated().pruning(name, 10);
    }

    private List<String> generate(String set) {
        owned(set).with(DeployOption.WAIT).apply().succeeded();
        List.of(web, db).forEach(child -> Cluster.patch("applications", "argocd", child, "{}"));
        return uids();
    }

    private List<String> uids() {
        return Stream.of(web, db)
                .map(Cluster::application)
                .map(live -> Metadata.terminating(live) ? "" : Json.text(live, "/metadata/uid"))
                .toList();
    }

    private static String setOf(String application) {
        return ApplicationSetState.parentOf(Cluster.application(application)).orElse("");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void refusesToDeleteADeclaredChild(boolean core) {
        List<String> before = generate(set(name, "web", "db"));

        for (ManifestRun manifestRun : List.of(owned(plain(web), plain(db)), owned(set(name, "web"), plain(db)))) {
            if (core) {
                manifestRun.through(Installations.core(Installations.administrator(), "argocd"));
            }
            assertThat(manifestRun.with(ApplyOptions.Switch.ADOPT).apply().failure())
                    .contains(
                            db + "\", which the input declares",
                            "applicationsSync: create-update",
                            "Nothing was written");
        }
        assertThat(owned(set(name + "-new", "web", "db")).apply().failure()).contains("Nothing was written");
        assertThat(uids()).isEqualTo(before);
    }

    @Test
    void aSetIsDissolved() {
        List<String> before = generate(keeping(set(name, "web", "db")));

        owned(plain(web), plain(db)).settle();

        assertThat(Cluster.get("applicationsets", "argocd", name).isMissingNode())
                .isTrue();
        assertThat(List.of(setOf(web), setOf(db))).containsOnly("");
        assertThat(OwnershipRecord.ownerOf(Cluster.application(web))).contains(name);
        assertThat(uids()).isEqualTo(before);
    }

    @Test
    void aSetIsRenamedAndSplit() {
        List<String> before = generate(keeping(set(name, "web", "db")));

        owned(set(name + "-front", "web"), set(name + "-back", "db"))
                .with(DeployOption.WAIT)
                .settle();

        assertThat(List.of(setOf(web), setOf(db))).containsExactly(name + "-front", name + "-back");
        assertThat(uids()).isEqualTo(before);
    }

    @Test
    void oneChildIsTakenOutOfASet() {
        generate(set(name, "web", "db"));
        List<String> before = generate(keeping(set(name, "web", "db")));

        ManifestRun.given(set(name, "web")).owner(name).destroy().succeeded();
        owned(set(name, "web"), plain(db)).apply().succeeded();

        Lab.await("the set has not taken it", () -> setOf(web).equals(name));
        assertThat(setOf(db)).isEmpty();
        assertThat(uids()).isEqualTo(before);
    }

    @Test
    void doesNotPruneWhatASetThatCannotBePreviewedMayTakeOver() {
        owned(plain(web), plain(db)).apply().succeeded();

        assertThat(owned(set(name, "web"), plain(db))
                        .through(Installations.core(Installations.administrator(), "argocd"))
                        .apply()
                        .failure())
                .contains("it may take over Application \"" + web + "\"");
    }

    @Test
    void anApplicationMovesIntoAParentsFolderAndBack() {
        var parent = new Workload();
        owned(plain(web), plain(db)).apply().succeeded();
        List<String> before = uids();
        parent.commit("web.yaml", plain(web));
        ManifestRun.given(parent.manifest()).apply().succeeded();
        Lab.await("the parent does not list it", () -> lists(parent, web));
        String skipped = "but Application \"" + parent.name() + "\" manages it now, so it is not pruned";
        assertThat(owned(plain(db)).apply().console()).as("before the sync").contains(skipped);

        ManifestRun.given(parent.manifest()).deploying().apply().succeeded();
        RunResult pruning = owned(plain(db)).apply();
        assertThat(pruning.succeeded().changed()).isFalse();
        assertThat(pruning.console()).contains(skipped);
        assertThat(ManifestRun.given(parent.manifest()).cascade(true).destroy().failure())
                .contains("would delete Application \"" + web + "\", which belongs to the owner \"" + name + "\"");

        parent.commit("web.yaml", "");
        ManifestRun.asAdmin("GET", "applications/" + parent.name() + "?refresh=normal", null);
        Lab.await(
                "the parent has not dropped it",
                () -> owned(plain(web), plain(db)).plan().report().changed());
        owned(plain(web), plain(db)).settle();
        ManifestRun.given(parent.manifest())
                .with(DeployOption.SYNC, DeployOption.SYNC_PRUNE)
                .apply()
                .succeeded();
        assertThat(uids()).isEqualTo(before);
    }

    @Test
    void refusesToPruneAParentWhoseGrandchildIsDeclared() {
        var parent = new Workload();
        parent.commit(
                "set.yaml", set(name, "web", "db").replaceFirst("metadata: \\{", "metadata: {namespace: argocd, "));
        owned(parent.manifest(FINALIZER, "main", "")).deploying().apply().succeeded();
        Cluster.await("applications", "argocd", web);
        Cluster.patch("applications", "argocd", web, "{}");

        assertThat(owned(plain(web)).with(ApplyOptions.Switch.ADOPT).apply().failure())
                .contains(
                        "would delete Application \"" + web + "\", which the input declares", "`cascade` set to false");
    }

    private static boolean lists(Workload parent, String child) {
        return ManifestRun.asAdmin("GET", "applications?name=" + parent.name(), null)
                .at("/items/0/status/resources")
                .findValuesAsText("name")
                .contains(child);
    }
}
