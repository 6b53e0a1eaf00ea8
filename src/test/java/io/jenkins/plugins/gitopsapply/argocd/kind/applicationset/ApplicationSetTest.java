package io.jenkins.plugins.gitopsapply.argocd.kind.applicationset;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApplicationSetTest {
    private static final String AUTOMATED = "syncPolicy: {automated: {prune: true}}";

    private final String name = Lab.unique("set");

    @Test
    void thePlanListsWhatWouldBeCreatedTakenOverAndDeleted() {
        ManifestRun.given(
                        Declarations.set(name, "default", "stays", "goes"),
                        Manifests.application(name + "-mine", "", "", ""))
                .unvalidated()
                .owner(name)
                .apply()
                .succeeded();
        Cluster.await("applications", "argocd", name + "-goes");
        ManifestRun next = ManifestRun.given(Declarations.set(name, "default", "stays", "comes", "mine"));

        Lab.await(
                "the child is not listed",
                () -> next.owner(name).plan().console().contains("-goes\" and"));
        assertThat(next.pruning(name, 10).plan().succeeded().effective())
                .singleElement()
                .extracting(Change::notes)
                .isEqualTo(List.of(
                        "Deletes Application \"" + name + "-goes\" and its resources.",
                        "Creates Application \"" + name + "-comes\".",
                        "Takes over the existing Application \"" + name + "-mine\", and replaces its spec."));
        assertThat(ManifestRun.given(Declarations.set(name + "-twins", "default", "a", "a"))
                        .apply()
                        .failure())
                .contains("-twins-a\" twice");
        assertThat(ManifestRun.given(Declarations.setOf(name, "list: {elements: [{id: '{{'}]}", "project: default")
                                .replace("generators", "goTemplate: true, generators"))
                        .owner(name)
                        .plan()
                        .failure())
                .contains("cannot generate its applications");
    }

    /** None is run: each address is a closed loopback port. */
    @Test
    void everyGeneratorSurvivesTheRoundTripAndALabelThatCannotBeRemovedIsNoDiff() throws IOException {
        String yaml = Files.readString(Path.of("src/test/resources/manifests/generators.yaml"))
                .replace("NAME", name);
        ManifestRun.given(yaml).unvalidated().settle();
        JsonNode generators = Cluster.get("applicationsets", "argocd", name).at("/spec/generators");
        assertThat(generators).hasSize(9);

        RunResult emptied = ManifestRun.given(yaml.replace("requeueAfterSeconds: 0", "")
                        .replace("empty: \"\"", "")
                        .replace("labels: {team: a}", ""))
                .unvalidated()
                .plan();
        assertThat(emptied.succeeded().changes().get(0).fields())
                .extracting(FieldChange::path)
                .allMatch(path -> path.startsWith("/spec/generators"))
                .hasSize(2);
        assertThat(emptied.console()).contains("cannot remove team from its labels");
        ManifestRun.given(yaml).destroy().succeeded();
    }

    /** The controller cannot be made to lose a race, so a relay says that it has. */
    @ParameterizedTest
    @ValueSource(strings = {"the object has been modified; try again", "transport: Error while dialing: refused"})
    void waitsOutAnErrorThatIsTheControllersOwn(String error) throws IOException {
        JsonNode status =
                Cluster.tree("conditions: [{type: ErrorOccurred, status: 'True', message: '%s'}]".formatted(error));
        UnaryOperator<String> erring =
                real -> ((ObjectNode) Json.parse(real)).set("status", status).toString();
        try (var relay = new FaultyRelay()) {
            RunResult result = ManifestRun.given(Declarations.set(name, "default", "web"))
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .with(DeployOption.WAIT)
                    .when("Created", () -> relay.editAnswerTo("GET /api/v1/applicationsets/" + name, erring))
                    .apply();

            result.succeeded();
            assertThat(result.console()).contains(error, "has generated its applications");
        }
    }

    @Test
    void waitsForItsChildrenAndDeletesThemBeforeTheirProject() {
        var workload = new Workload();
        workload.commit("web.yaml", Manifests.deployment("web"));
        String template = "project: %s, source: {repoURL: '%s', path: app, targetRevision: '{{revision}}'}, %s, %s"
                .formatted(name, workload.repository().url(), Manifests.destination(workload.name()), AUTOMATED);
        Function<String, ManifestRun> at = revision -> ManifestRun.given(
                        Declarations.setOf(name, "list: {elements: [{id: web, revision: " + revision + "}]}", template),
                        Manifests.project(name, Manifests.OPEN_PROJECT))
                .with(DeployOption.WAIT_FOR_CHILDREN);

        RunResult first = at.apply("main")
                .when("Progressing", () -> workload.rollOut("web"))
                .apply();
        first.succeeded();
        assertThat(first.console()).contains("is waiting for 1 of 1 children", "and its children (1) are ready");
        assertThat(workload.liveValue()).isEqualTo("1");

        assertThat(at.apply("no-such-branch").apply().failure())
                .contains("has a child that failed", name + "-web", "no-such-branch");

        assertThat(at.apply("main").cascade(false).destroy().failure()).contains("`cascade` does not apply");
        Cluster.patch("configmaps", workload.name(), "settings", "metadata: {finalizers: [example.com/hold]}");
        at.apply("main")
                .when(
                        "is still used by",
                        () -> Cluster.patch("configmaps", workload.name(), "settings", "metadata: {finalizers: []}"))
                .destroy()
                .succeeded();
        assertThat(workload.liveValue()).isEmpty();
        assertThat(Cluster.application(name + "-web").isMissingNode()).isTrue();
        assertThat(Cluster.project(name).isMissingNode()).isTrue();
    }

    @Test
    void aWaitFailsOnWhatOnlyTheControllerReportsAndPassesOnceThatIsFixed() {
        String good = Declarations.set(name, "default", "a");
        Function<String, RunResult> apply =
                yaml -> ManifestRun.given(yaml).with(DeployOption.WAIT).apply();

        assertThat(apply.apply(good.replace("server: 'https://kubernetes.default.svc'", "name: no-such-cluster"))
                        .failure())
                .contains("cannot generate its applications", "no-such-cluster");
        assertThat(apply.apply(good).succeeded().waits())
                .singleElement()
                .extracting(Progress::summary)
                .isEqualTo("has generated its applications");
        assertThat(Cluster.application(name + "-a").isObject()).isTrue();
    }

    @Test
    void aParentWaitsForItsChildrenButNotForOneThatItPrunes() {
        var parent = new Workload();
        var child = new Workload();
        var pruned = new Workload();
        pruned.commit("never.yaml", Manifests.deployment("never-ready"));
        parent.commit("child.yaml", child.manifest("namespace: argocd", "main", "project: default, " + AUTOMATED));
        parent.commit("pruned.yaml", pruned.manifest("namespace: argocd", "main", "project: default, " + AUTOMATED));
        ManifestRun manifestRun = ManifestRun.given(parent.manifest()).with(DeployOption.SYNC, DeployOption.SYNC_PRUNE);
        manifestRun.apply().succeeded();
        parent.commit("pruned.yaml", "");
        child.set("2");

        RunResult result = manifestRun.with(DeployOption.WAIT_FOR_CHILDREN).apply();

        result.succeeded();
        assertThat(result.console()).contains("and its children (1) are ready");
        assertThat(child.liveValue()).isEqualTo("2");
        assertThat(Cluster.application(pruned.name()).isMissingNode()).isTrue();
    }
}
