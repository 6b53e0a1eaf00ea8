package io.jenkins.plugins.gitopsapply.argocd.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A relay holds one request while another writer acts. */
class ConcurrentApplicationWriteTest {
    private final Workload workload = new Workload();
    private final String name = workload.name();
    private final String path = "/api/v1/applications/" + name;
    private final FaultyRelay relay = new FaultyRelay();

    ConcurrentApplicationWriteTest() throws IOException {}

    @BeforeEach
    void createTheApplication() {
        workload.commit("kustomization.yaml", "resources: [settings.yaml]");
        ManifestRun.given(workload.manifest()).owner(name).apply().succeeded();
    }

    @AfterEach
    void closeTheRelay() throws IOException {
        relay.close();
    }

    private ManifestRun setting(String source) {
        return ManifestRun.given(
                        "{kind: Application, metadata: {name: %s}, spec: {source: {%s}}}".formatted(name, source))
                .with(ApplyOptions.Switch.MERGE);
    }

    private ManifestRun image(String image) {
        return setting("kustomize: {images: ['" + image + "']}");
    }

    private ManifestRun relayed(ManifestRun manifestRun) {
        return manifestRun.through(ManifestRun.connection(relay.url(), ManifestRun.token()));
    }

    private List<String> images() {
        return Json.strings(Cluster.application(name).at("/spec/source/kustomize/images"));
    }

    private void patch(String yaml) {
        Cluster.patch("applications", "argocd", name, yaml);
    }

    @Test
    void mergesAgainWhenTheTestOfWhatWasReadFails() {
        relay.before("PATCH " + path, () -> image("db:3").apply().succeeded());

        RunResult result = relayed(image("web:2")).apply();

        result.succeeded();
        assertThat(images()).containsExactly("db:3", "web:2");
        assertThat(result.console()).doesNotContain("Restored");
    }

    @Test
    void theWaitIsForTheSpecThatWasSaved() {
        relay.before("PATCH " + path, () -> image("db:3").apply().succeeded());

        relayed(setting("kustomize: {commonAnnotations: {a: b}}"))
                .deploying()
                .apply()
                .succeeded();

        assertThat(images()).containsExactly("db:3");
    }

    @Test
    void anApprovedPlanThatNoLongerHoldsWritesNothing() {
        Report plan = relayed(image("web:2")).plan().succeeded();
        relay.before("PATCH " + path, () -> image("db:3").apply().succeeded());

        assertThat(relayed(image("web:2")).expecting(plan).apply().failure()).contains("changed by someone else");
        assertThat(images()).containsExactly("db:3");
    }

    @Test
    void restoresWhatAWriteWithoutAPreconditionOverwroteAndWhatThatRepairOverwrote() {
        relay.before("PUT " + path, () -> {
            patch("{metadata: {labels: {theirs: x}}, spec: {source: {kustomize: {images: ['db:3']}}}}");
            relay.before("PUT " + path, () -> image("cache:4").apply().succeeded());
        });

        RunResult result = relayed(image("web:2")).unvalidated().apply();

        result.succeeded();
        assertThat(images()).containsExactlyInAnyOrder("web:2", "db:3", "cache:4");
        assertThat(Json.text(Cluster.application(name), "/metadata/labels/theirs"))
                .isEqualTo("x");
        assertThat(result.console()).contains("Restored", "spec.source.kustomize.images[db]");
    }

    @Test
    void restoresItThoughTheAnswerToTheWriteIsLost() {
        relay.after("GET " + path, () -> {
            patch("spec: {source: {kustomize: {images: ['db:3']}}}");
            relay.dropAnswerTo("PUT " + path);
        });

        relayed(image("web:2")).unvalidated().apply().succeeded();

        assertThat(images()).containsExactlyInAnyOrder("web:2", "db:3");
    }

    @Test
    void undoesAWriteThatOverwroteAChangeOfOwner() {
        relay.before(
                "PUT " + path,
                () -> ManifestRun.given(workload.manifest())
                        .owner("pay")
                        .with(ApplyOptions.Switch.ADOPT)
                        .apply()
                        .succeeded());

        RunResult result = relayed(ManifestRun.given(workload.manifest("", "v2", ""))
                        .owner(name)
                        .unvalidated())
                .apply();

        assertThat(result.failure()).contains("it now belongs to the owner \"pay\"", "write was undone");
        assertThat(ManifestRun.given(workload.manifest())
                        .owner("pay")
                        .plan()
                        .succeeded()
                        .changed())
                .isFalse();
    }

    @Test
    void namesAChangeThatItCannotRestore() {
        relay.before("PUT " + path, () -> {
            patch("spec: {source: {kustomize: {images: ['db:3']}}}");
            relay.answer("PUT " + path, 403, "{\"message\": \"permission denied\"}");
        });

        assertThat(relayed(image("web:2")).unvalidated().apply().failure())
                .contains("overwrote another writer's change to spec.source.kustomize.images[db]");
    }

    @Test
    void saysWhenItHadNoWatchAndAnotherWriteCameBetween() {
        relay.answer("GET /api/v1/stream/applications", 404);
        relay.before("PUT " + path, () -> patch("spec: {source: {kustomize: {images: ['db:3']}}}"));

        assertThat(relayed(image("web:2")).unvalidated().apply().succeeded().warnings())
                .anyMatch(warning -> warning.contains("watch did not answer"));
    }

    @Test
    void doesNotWriteToAnApplicationThatWasCreatedAgain() {
        Runnable replace = () -> {
            Cluster.delete("applications", "argocd", name);
            ManifestRun.given(workload.manifest()).apply().succeeded();
        };

        assertThat(image("web:2").when("Plan:", replace).apply().failure()).contains("deleted and created again");
        assertThat(images()).isEmpty();
    }

    @Test
    void aRollbackLeavesAChangeThatCameJustBeforeItsWrite() {
        ManifestRun.given(workload.manifest()).owner(name).deploying().apply().succeeded();
        workload.set("2");
        ManifestRun.given(workload.manifest()).owner(name).deploying().apply().succeeded();
        relay.before("PUT " + path, () -> image("db:3").apply().succeeded());

        RunResult result = SelectionRun.named(name)
                .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                .rollBack();

        assertThat(result.failure()).contains("changed by someone else");
        assertThat(images()).containsExactly("db:3");
        assertThat(Json.text(Cluster.application(name), "/spec/source/targetRevision"))
                .isEqualTo("main");
    }

    /** For more than a sample, set the system property {@code writers.rounds}. */
    @ParameterizedTest
    @ValueSource(strings = {"validated", "unvalidated", "core"})
    void fiveWritersAtOnceAllKeepTheirImages(String way) {
        for (int round = 1; round <= Integer.getInteger("writers.rounds", 2); round++) {
            String tag = ":" + round;
            List<String> images =
                    Stream.of("a", "b", "c", "d", "e").map(each -> each + tag).toList();

            Parallel.forEach(
                    images,
                    each -> (switch (way) {
                                case "unvalidated" -> image(each).unvalidated();
                                case "core" ->
                                    image(each).through(Installations.core(Installations.administrator(), "argocd"));
                                default -> image(each);
                            })
                            .apply()
                            .succeeded());

            assertThat(images()).containsExactlyInAnyOrderElementsOf(images);
        }
    }
}
