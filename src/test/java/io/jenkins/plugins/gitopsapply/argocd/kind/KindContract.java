package io.jenkins.plugins.gitopsapply.argocd.kind;

import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.stored;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What holds for every kind, on a real server. Each subclass checks the result through Kubernetes. */
abstract class KindContract {
    final String name = Lab.unique("kind");

    /** A subclass is named "Of" and its kind. */
    private String kind() {
        return getClass().getSimpleName().substring("Of".length());
    }

    /** A manifest for version 1 or 2 of one object. Their difference is one that Argo CD shows. */
    abstract String manifest(int version);

    /** The version that Kubernetes holds; 0 for none. */
    abstract int stored();

    /** Puts version 1 back, as another writer would. */
    abstract void drift();

    /** What {@code get} calls the object. */
    String nameToGet() {
        return name;
    }

    /** What a plan makes of the manifest that was just applied. */
    List<Change.Action> whenSettled() {
        return List.of();
    }

    boolean exports() {
        return true;
    }

    @Test
    void isCreatedUpdatedRepairedExportedAndDestroyedAsPlanned() throws IOException {
        try (var relay = new FaultyRelay()) {
            ArgoCdConnection watched = ManifestRun.connection(relay.url(), ManifestRun.token());
            assertThat(actions(given(1).through(watched).plan())).containsExactly(Change.Action.CREATE);
            assertThat(stored()).isZero();

            assertThat(actions(given(1).apply())).containsExactly(Change.Action.CREATE);
            assertThat(stored()).isEqualTo(1);
            assertThat(actions(given(1).through(watched).plan())).isEqualTo(whenSettled());

            Report approved = given(2).through(watched).plan().succeeded();
            assertThat(actions(given(2).through(watched).run(RunAction.PLAN_DESTROY)))
                    .containsExactly(Change.Action.DELETE);
            assertThat(stored()).isEqualTo(1);
            assertThat(relay.requests())
                    .as("a plan never writes")
                    .allMatch(request ->
                            request.matches("GET .*|POST .*/(applicationsets/generate|certificates|appdetails)"));

            assertThat(actions(given(2).through(watched).expecting(approved).apply()))
                    .containsExactly(Change.Action.UPDATE);
            assertThat(stored()).isEqualTo(2);
            assertThat(actions(given(2).through(watched).expecting(approved).apply()))
                    .isEqualTo(whenSettled());
        }

        drift();
        Lab.await(
                "the drift is not seen",
                () -> given(2).plan().succeeded().effective().stream().anyMatch(change -> !change.unverified()));
        assertThat(actions(given(2).apply())).containsExactly(Change.Action.UPDATE);
        assertThat(stored()).isEqualTo(2);

        RunResult found = ManifestRun.get(kind(), List.of(nameToGet()), null, false);
        assertThat(found.succeeded().objects())
                .singleElement()
                .matches(object -> Json.text(object, "/kind").equals(kind())
                        && !object.path("spec").isEmpty());
        assertThat(found.everything()).doesNotContain(Declarations.SECRET);
        RunResult exported = ManifestRun.get(kind(), List.of(nameToGet()), null, true);
        if (exports()) {
            String yaml = requireNonNull(exported.succeeded().yaml());
            assertThat(yaml).doesNotContain("status", "resourceVersion", "gitops-apply.jenkins.io");
            Program.run(yaml, "kubectl", "apply", "--dry-run=server", "--filename=-")
                    .succeeded();
            try (var relay = new FaultyRelay()) {
                ManifestRun export =
                        ManifestRun.given(yaml).through(ManifestRun.connection(relay.url(), ManifestRun.token()));
                assertThat(actions(export.apply())).as(yaml).isEmpty();
                assertThat(relay.requests())
                        .as("unchanged means no write")
                        .allMatch(request -> request.startsWith("GET "));
            }
            assertThat(stored()).isEqualTo(2);
        } else {
            assertThat(exported.failure()).contains("cannot be exported", "kubectl get configmap");
        }

        assertThat(actions(given(2).destroy())).containsExactly(Change.Action.DELETE);
        assertThat(stored()).isZero();
        assertThat(actions(given(2).destroy())).isEmpty();
    }

    private ManifestRun given(int version) {
        return ManifestRun.given(manifest(version));
    }

    private List<Change.Action> actions(RunResult result) {
        assertThat(result.everything()).doesNotContain(Declarations.SECRET, Lab.setting("KUBERNETES_TOKEN"));
        assertThat(result.succeeded().changes()).extracting(Change::kind).containsExactly(kind());
        return result.report().effective().stream().map(Change::action).toList();
    }

    /** The 1 or 2 in a value such as "v1"; 0 for an empty one. */
    static int version(String value) {
        return value.isEmpty() ? 0 : Integer.parseInt(value.substring(value.lastIndexOf('v') + 1));
    }
}
