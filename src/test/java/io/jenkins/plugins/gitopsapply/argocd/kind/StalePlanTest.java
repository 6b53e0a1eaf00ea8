package io.jenkins.plugins.gitopsapply.argocd.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Argo;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Result;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Log;
import io.jenkins.plugins.gitopsapply.run.Options;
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

    private Argo owned(String... documents) {
        return Argo.given(documents).unvalidated().pruning(name, 10);
    }

    private Runnable adoption(String manifest) {
        return () -> Argo.given(manifest)
                .unvalidated()
                .owner("pay")
                .with(Settings.Switch.ADOPT)
                .apply()
                .succeeded();
    }

    private boolean alive(String plural, String object) {
        JsonNode live = Cluster.get(plural, "argocd", object);
        return live.isObject() && !Metadata.terminating(live);
    }

    private static Connection core() {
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
        Argo pruning = core ? owned(kept).through(core()) : owned(kept);

        Result result = pruning.with(Settings.Switch.ADOPT)
                .when("Plan:", adoption(manifest(plural)))
                .apply();

        assertThat(result.failure()).contains("was left as it is: the owner \"pay\" holds it now");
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

        Result result = owned(kept)
                .when("Plan:", () -> Cluster.patch("applications", "argocd", name, patch.replace("NAME", name)))
                .apply();

        assertThat(result.failure()).contains(reason);
        assertThat(alive("applications", name)).isTrue();
    }

    @Test
    void keepsASetThatWouldNowTakeAnotherApplicationWithIt() {
        Argo.given(manifest("applicationsets"))
                .with(Settings.Switch.WAIT)
                .apply()
                .succeeded();
        String owner =
                "ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: %s, uid: '%s'}]"
                        .formatted(name, Json.text(Cluster.get("applicationsets", "argocd", name), "/metadata/uid"));
        Runnable late = () -> Cluster.create(
                "applications", "argocd", Manifests.application(name + "-late", owner, "", "project: default"));

        assertThat(Argo.given(manifest("applicationsets"))
                        .when("Plan:", late)
                        .destroy()
                        .failure())
                .contains("Application \"" + name + "-late\" would now go with it");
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
                .contains("the owner \"pay\" holds it");
        assertThat(alive("applicationsets", name)).isFalse();
    }

    @Test
    void keepsAProjectThatAnApplicationHasComeToUse() {
        Argo.given(manifest("appprojects")).apply().succeeded();
        Runnable use =
                () -> Cluster.create("applications", "argocd", Manifests.application(name, "", "", "project: " + name));

        assertThat(Argo.given(manifest("appprojects"))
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
                            .through(Argo.connection(relay.url(), Argo.token()))
                            .apply()
                            .failure())
                    .contains("was deleted, but", "the owner \"pay\" holds it now");
        }
    }

    @Test
    void inCoreModeAWriteOrDeletionOfAnOlderVersionIsRefused() {
        Argo.given(manifest("applications")).unvalidated().apply().succeeded();
        JsonNode read = Cluster.application(name);
        Cluster.patch("applications", "argocd", name, "metadata: {labels: {theirs: x}}");
        try (var log = new Log(line -> {})) {
            var client = new Client(core(), Context.starting(Options.of(Action.APPLY, Duration.ofMinutes(1)), log));
            Route route = client.onlyIfUnchanged(Route.to("applications", name), read);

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
        Argo argo = core ? Argo.given(set).through(core()) : Argo.given(set);

        Result result = argo.with(Settings.Switch.WAIT)
                .when(
                        "Created",
                        () -> Argo.given(set.replace("path: app", "path: other"))
                                .apply()
                                .succeeded())
                .apply();

        assertThat(result.failure()).contains("was superseded: someone has changed its spec");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anApprovedWriteOfASetThatOverwroteAnotherFails(boolean watched) throws IOException {
        assumeTrue(!watched || Argo.atLeast(3, 4));
        String set = manifest("applicationsets");
        Argo.given(set).with(Settings.Switch.WAIT).apply().succeeded();
        try (var relay = new FaultyRelay()) {
            Argo ours = Argo.given(set.replace("path: app", "path: ours"))
                    .through(Argo.connection(relay.url(), Argo.token()));
            ours.expecting(ours.plan().succeeded());
            relay.before(
                    "POST /api/v1/applicationsets",
                    () -> Argo.given(set.replace("path: app", "path: theirs"))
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
