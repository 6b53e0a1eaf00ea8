package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Another writer acts after the plan is made. */
class StalePlanTest {
    private final String name = Lab.unique("stale");
    private final String kept = Manifests.application(name + "-kept", "", "", "");

    private String manifest(String plural) {
        return switch (plural) {
            case "applications" -> Manifests.application(name, "", "", "");
            case "appprojects" -> Manifests.project(name, Manifests.OPEN_PROJECT);
            default -> Declarations.set(name, "default", "web");
        };
    }

    private ManifestRun owned(String... documents) {
        return ManifestRun.given(documents).unvalidated().pruning(name, 10);
    }

    private Runnable adoption(String manifest) {
        return () -> ManifestRun.given(manifest)
                .unvalidated()
                .owner("pay")
                .with(ApplyOptions.Switch.ADOPT)
                .apply()
                .succeeded();
    }

    private boolean alive(String plural, String object) {
        JsonNode live = Cluster.get(plural, "argocd", object);
        return live.isObject() && !Metadata.terminating(live);
    }

    private static ArgoCdConnection core() {
        return Installations.core(Installations.administrator(), "argocd");
    }

    @ParameterizedTest
    @CsvSource({
        "applications, false",
        "appprojects, false",
        "applicationsets, false",
        "applications, true",
        "appprojects, true",
        "applicationsets, true"
    })
    void keepsWhatAnotherOwnerHasAdoptedSince(String plural, boolean core) {
        owned(kept, manifest(plural)).apply().succeeded();
        ManifestRun pruning = core ? owned(kept).through(core()) : owned(kept);

        RunResult result = pruning.with(ApplyOptions.Switch.ADOPT)
                .when("Plan:", adoption(manifest(plural)))
                .apply();

        assertThat(result.failure()).contains("was not changed: it now belongs to the owner \"pay\"");
        assertThat(alive(plural, name)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]} | added its resources finalizer",
                "metadata: {annotations: {argocd.argoproj.io/tracking-id: 'root:x'}} | Application \"root\" manages it now",
                "spec: {source: {targetRevision: v2}} | changed its spec",
                "spec: {project: NAME} | changed its spec"
            })
    void keepsAnApplicationThatIsNoLongerAsThePlanSawIt(String patch, String reason) {
        Cluster.create("appprojects", "argocd", manifest("appprojects"));
        owned(kept, manifest("applications")).apply().succeeded();

        RunResult result = owned(kept)
                .when("Plan:", () -> Cluster.patch("applications", "argocd", name, patch.replace("NAME", name)))
                .apply();

        assertThat(result.failure()).contains(reason);
        assertThat(alive("applications", name)).isTrue();
    }

    @Test
    void keepsASetWhoseDeletionWouldNowDeleteAnotherApplication() {
        ManifestRun.given(manifest("applicationsets"))
                .with(DeployOption.WAIT)
                .apply()
                .succeeded();
        String owner =
                "ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: %s, uid: '%s'}]"
                        .formatted(name, Json.text(Cluster.get("applicationsets", "argocd", name), "/metadata/uid"));
        Runnable late = () -> Cluster.create(
                "applications", "argocd", Manifests.application(name + "-late", owner, "", "project: default"));

        assertThat(ManifestRun.given(manifest("applicationsets"))
                        .when("Plan:", late)
                        .destroy()
                        .failure())
                .contains("Application \"" + name + "-late\" would now be deleted with it");
        assertThat(alive("applicationsets", name)).isTrue();
    }

    @Test
    void aSetDoesNotTakeOverWhatAnotherOwnerHasAdoptedSince() {
        String web = Manifests.application(name + "-web", "", "", "");
        owned(web).apply().succeeded();

        assertThat(owned(manifest("applicationsets"))
                        .when("Plan:", adoption(web))
                        .apply()
                        .failure())
                .contains("belongs to the owner \"pay\"");
        assertThat(alive("applicationsets", name)).isFalse();
    }

    @Test
    void keepsAProjectThatAnApplicationHasComeToUse() {
        ManifestRun.given(manifest("appprojects")).apply().succeeded();
        Runnable use =
                () -> Cluster.create("applications", "argocd", Manifests.application(name, "", "", "project: " + name));

        assertThat(ManifestRun.given(manifest("appprojects"))
                        .when("Plan:", use)
                        .destroy()
                        .failure())
                .contains("Application \"" + name + "\" uses it now");
    }

    @Test
    void failsWhereTheDeletionItselfLostTheRace() throws IOException {
        owned(kept, manifest("applications")).apply().succeeded();
        try (var relay = new FaultyRelay()) {
            relay.before("DELETE /api/v1/applications/" + name, adoption(manifest("applications")));

            assertThat(owned(kept)
                            .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                            .apply()
                            .failure())
                    .contains("was deleted, but", "it now belongs to the owner \"pay\"");
        }
    }

    @Test
    void inCoreModeAWriteOrDeletionOfAnOlderVersionIsRefused() {
        ManifestRun.given(manifest("applications")).unvalidated().apply().succeeded();
        JsonNode read = Cluster.application(name);
        Cluster.patch("applications", "argocd", name, "metadata: {labels: {theirs: x}}");
        try (var log = new RunLog(line -> {})) {
            var client = new ArgoCdClient(
                    core(), RunContext.starting(RunOptions.of(RunAction.APPLY, Duration.ofMinutes(1)), log));
            ApiRoute route = client.onlyIfUnchanged(ApiRoute.to("applications", name), read);

            for (String method : List.of("PUT", "DELETE")) {
                assertThatThrownBy(() -> client.send("write it", method, route, read))
                        .hasMessageContaining("changed since it was read");
            }
        }
        assertThat(Json.text(Cluster.application(name), "/metadata/labels/theirs"))
                .isEqualTo("x");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSetsWaitFailsOnceAnotherRunHasReplacedItsSpec(boolean core) {
        String set = manifest("applicationsets");
        ManifestRun manifestRun = core ? ManifestRun.given(set).through(core()) : ManifestRun.given(set);

        RunResult result = manifestRun
                .with(DeployOption.WAIT)
                .when(
                        "Created",
                        () -> ManifestRun.given(set.replace("path: app", "path: other"))
                                .apply()
                                .succeeded())
                .apply();

        assertThat(result.failure()).contains("was superseded: someone has changed its spec");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anApprovedWriteOfASetThatOverwroteAnotherFails(boolean watched) throws IOException {
        assumeTrue(!watched || ManifestRun.atLeast(3, 4));
        String set = manifest("applicationsets");
        ManifestRun.given(set).with(DeployOption.WAIT).apply().succeeded();
        try (var relay = new FaultyRelay()) {
            ManifestRun ours = ManifestRun.given(set.replace("path: app", "path: ours"))
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()));
            ours.expecting(ours.plan().succeeded());
            relay.before(
                    "POST /api/v1/applicationsets",
                    () -> ManifestRun.given(set.replace("path: app", "path: theirs"))
                            .apply()
                            .succeeded());
            if (!watched) {
                relay.answer("GET /api/v1/stream/applicationsets", 404);
            }

            assertThat(ours.apply().failure()).contains(watched ? "write was undone" : "overwrote a spec");
        }
        assertThat(Json.text(Cluster.get("applicationsets", "argocd", name), "/spec/template/spec/source/path"))
                .isEqualTo(watched ? "theirs" : "ours");
    }
}
