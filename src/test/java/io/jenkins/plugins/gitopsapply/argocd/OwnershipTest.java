package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnershipTest {
    private final String name = Lab.unique("owned");

    private ManifestRun application(String metadata, String source, String spec) {
        return ManifestRun.given(Manifests.application(name, metadata, source, spec))
                .unvalidated();
    }

    @ParameterizedTest
    @ValueSource(strings = {"applications", "appprojects"})
    void changesOnlyTheMetadataThatItDeclared(String plural) {
        BiFunction<String, String, ManifestRun> object = (metadata, text) -> plural.equals("applications")
                ? application(metadata, "targetRevision: " + text, "")
                : ManifestRun.given(Manifests.object("AppProject", name, metadata, "description: " + text));
        object.apply("labels: {ours: a, dropped: a}, annotations: {team: a}, finalizers: [example.com/ours]", "one")
                .settle();
        Cluster.patch(plural, "argocd", name, """
                metadata: {labels: {theirs: x}, annotations: {notified.notifications.argoproj.io: sent},
                           finalizers: [example.com/ours, example.com/theirs]}""");

        Report report =
                object.apply("labels: {ours: b}, annotations: {team: b}", "two").settle();
        object.apply("labels: {ours: b}, annotations: {team: b}", "three").settle();

        JsonNode metadata = Cluster.get(plural, "argocd", name).path("metadata");
        assertThat(metadata.path("labels")).isEqualTo(Cluster.tree("{ours: b, theirs: x}"));
        assertThat(metadata.path("finalizers")).isEqualTo(Cluster.tree("[example.com/theirs]"));
        assertThat(Json.text(metadata, "/annotations/team")).isEqualTo("b");
        assertThat(Json.text(metadata, "/annotations/notified.notifications.argoproj.io"))
                .isEqualTo("sent");
        assertThat(Json.write(report)).doesNotContain("theirs", "gitops-apply.jenkins.io");
    }

    @Test
    void adoptsQuietlyWhatItWouldNotHarm() {
        Cluster.create(
                "applications", "argocd", Manifests.application(name, "labels: {team: a}", "", "project: default"));
        assertThat(application("labels: {team: a}", "", "").settle().changed()).isFalse();
        application("labels: {team: a}", "targetRevision: v2", "").settle();
        application("", "targetRevision: v2", "").settle();
        assertThat(Cluster.application(name).at("/metadata/labels")).isEmpty();
    }

    @Test
    void refusesAFirstApplyThatWouldRemoveFieldsUntilAskedToAdopt() {
        Cluster.create(
                "applications",
                "argocd",
                Manifests.application(name, "", "helm: {releaseName: kept}", "project: default"));
        RunResult refused = application("", "", "").apply();
        assertThat(refused.failure()).contains("this first apply would remove spec.source.helm.releaseName", "`adopt`");
        assertThat(refused.console()).contains("-      releaseName: kept");
        assertThat(Json.text(Cluster.application(name), "/spec/source/helm/releaseName"))
                .isEqualTo("kept");

        application("", "", "").with(ApplyOptions.Switch.ADOPT).settle();
        assertThat(Cluster.application(name).at("/spec/source").has("helm")).isFalse();
    }

    @Test
    void refusesWhatBelongsToAnotherOwner() {
        application("", "", "").owner("platform").settle();
        assertThat(application("", "", "").apply().failure()).contains("belongs to the owner \"platform\"");
        assertThat(application("", "", "").owner("shop").destroy().failure())
                .contains("belongs to the owner \"platform\"");
        application("", "", "")
                .owner("shop")
                .with(ApplyOptions.Switch.ADOPT)
                .apply()
                .succeeded();
        application("", "", "").owner("shop").destroy().succeeded();
    }

    @Test
    void refusesWhatAnApplicationSetWouldRevert() {
        JsonNode spec = Cluster.tree(Manifests.application(name, "", "", "project: default"))
                .path("spec");
        Cluster.create(
                "applicationsets",
                "argocd",
                Manifests.object(
                        "ApplicationSet",
                        name,
                        "",
                        "generators: [{list: {elements: [{a: b}]}}], template: {metadata: {name: " + name + "}, spec: "
                                + spec + "}"));
        Cluster.await("applications", "argocd", name);
        assertThat(application("", "targetRevision: v2", "").apply().failure())
                .contains("ApplicationSet \"" + name + "\" manages it and would revert");
    }

    @Test
    void refusesWhatAParentApplicationWouldRevert() {
        var parent = new Workload();
        parent.commit("child.yaml", Manifests.application(name, "namespace: argocd", "", "project: default"));
        ManifestRun.given(parent.manifest()).with(DeployOption.SYNC).apply().succeeded();
        assertThat(application("", "targetRevision: v2", "").apply().failure())
                .contains("the parent Application \"" + parent.name() + "\" manages it");
    }

    @Test
    void refusesToWriteAnApplicationThatIsBeingDeleted() {
        application("finalizers: [example.com/slow]", "", "").settle();
        assertThat(application("", "", "").within(5).destroy().failure())
                .contains("Timed out after 5s", "still being deleted, held by example.com/slow");
        assertThat(application("", "", "").apply().failure()).contains("it is being deleted");
        assertThat(Cluster.application(name).at("/metadata/finalizers")).hasSize(1);
    }

    @Test
    void leavesAnotherWritersParameterAloneUnderAnIgnoreRule() {
        String rule = "/spec/source/helm/parameters[name=image.tag]";
        application("", "helm: {parameters: [{name: replicas, value: '1'}]}", "")
                .ignoring(rule)
                .settle();
        Cluster.patch(
                "applications",
                "argocd",
                name,
                "spec: {source: {helm: {parameters: [{name: image.tag, value: v7}, {name: replicas, value: '1'}]}}}");
        assertThat(application("", "helm: {parameters: [{name: replicas, value: '1'}]}", "")
                        .plan()
                        .succeeded()
                        .changed())
                .as("without the rule")
                .isTrue();

        application("", "helm: {parameters: [{name: replicas, value: '2'}]}", "")
                .ignoring(rule)
                .settle();
        assertThat(Cluster.application(name).at("/spec/source/helm/parameters"))
                .isEqualTo(Cluster.tree("[{name: image.tag, value: v7}, {name: replicas, value: '2'}]"));
    }

    @Test
    void appliesOnlyTheApprovedPlan() {
        Report create = application("", "targetRevision: v1", "").plan().succeeded();
        assertThat(application("", "targetRevision: v2", "")
                        .expecting(create)
                        .apply()
                        .failure())
                .contains("no longer the one that was approved", "Nothing was written");
        assertThat(Cluster.application(name).isMissingNode()).isTrue();
        application("", "targetRevision: v1", "").expecting(create).apply().succeeded();
        assertThat(application("", "targetRevision: v1", "")
                        .expecting(create)
                        .apply()
                        .succeeded()
                        .changed())
                .as("already reached")
                .isFalse();

        Report update = application("", "targetRevision: v2", "").plan().succeeded();
        Cluster.patch("applications", "argocd", name, "spec: {source: {targetRevision: hotfix}}");
        assertThat(application("", "targetRevision: v2", "")
                        .expecting(update)
                        .apply()
                        .failure())
                .contains("no longer the one");
        assertThat(application("", "targetRevision: hotfix", "")
                        .expecting(update)
                        .apply()
                        .failure())
                .as("nothing to do, but another end state")
                .contains("no longer the one");
    }

    @Test
    void rereadsJustBeforeItWrites() {
        application("", "targetRevision: v1", "").settle();
        Runnable label = () -> Cluster.patch("applications", "argocd", name, "metadata: {labels: {late: x}}");
        application("labels: {ours: a}", "targetRevision: v2", "")
                .when("Plan:", label)
                .apply()
                .succeeded();
        assertThat(Cluster.application(name).at("/metadata/labels")).isEqualTo(Cluster.tree("{ours: a, late: x}"));

        Report approved = application("", "targetRevision: v3", "").plan().succeeded();
        Runnable hotfix =
                () -> Cluster.patch("applications", "argocd", name, "spec: {source: {targetRevision: hotfix}}");
        assertThat(application("", "targetRevision: v3", "")
                        .expecting(approved)
                        .when("Plan:", hotfix)
                        .apply()
                        .failure())
                .contains("changed by someone else");
        assertThat(Json.text(Cluster.application(name), "/spec/source/targetRevision"))
                .isEqualTo("hotfix");
    }

    @Test
    void aCreateThatLosesARaceKeepsWhatTheWinnerWrote() {
        Runnable other = () -> Cluster.create(
                "applications", "argocd", Manifests.application(name, "labels: {theirs: x}", "", "project: default"));

        application("labels: {ours: a}", "", "")
                .when("Plan: 1 to create", other)
                .apply()
                .succeeded();

        assertThat(Cluster.application(name).at("/metadata/labels")).isEqualTo(Cluster.tree("{ours: a, theirs: x}"));
    }

    @Test
    void masksASecretVariableAndItsOldValueButShowsThatItChanged() {
        String source =
                "helm: {parameters: [{name: dbUrl, value: 'db/${DB}'}], valuesObject: {admin: {password: in-the-file}}}";
        RunResult first = application("", source, "")
                .variables(Map.of(), Map.of("DB", "first-secret"))
                .apply();
        RunResult second = application("", source, "")
                .variables(Map.of(), Map.of("DB", "second-secret"))
                .apply();
        assertThat(Json.text(Cluster.application(name), "/spec/source/helm/parameters/0/value"))
                .isEqualTo("db/second-secret");
        RunResult gone = ManifestRun.given("{kind: Application, metadata: {name: " + name + "}}")
                .destroy();

        assertThat(second.succeeded().changes().get(0).fields())
                .containsExactly(new FieldChange(
                        "/spec/source/helm/parameters/0/value",
                        TextNode.valueOf("(masked)"),
                        TextNode.valueOf("db/(masked, changed)")));
        assertThat(gone.succeeded().summary()).isEqualTo("1 to delete");
        assertThat(first.everything() + second.everything() + gone.everything())
                .doesNotContain("first-secret", "second-secret", "in-the-file");
    }
}
