package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ProjectTest {
    private final String name = Lab.unique("team");

    private String withRole(String description) {
        return Manifests.project(
                name,
                "description: %s, %s, roles: [{name: ci, policies: ['p,proj:%s:ci,applications,*,%3$s/*,allow']}]"
                        .formatted(description, Manifests.OPEN_PROJECT, name));
    }

    private static boolean authenticates(String token) {
        return ManifestRun.call(token, "GET", "applications?name=none", null).successful();
    }

    @Test
    void keepsRoleTokensWhenTheProjectChangesAndRevokesThemWithTheRole() {
        ManifestRun.given(withRole("one")).settle();
        String token = Roles.issue(name, "ci");
        assertThat(ManifestRun.given(withRole("one")).plan().succeeded().changed())
                .isFalse();

        ManifestRun.given(withRole("two")).settle();
        assertThat(Json.text(Cluster.project(name), "/spec/description")).isEqualTo("two");
        assertThat(authenticates(token)).isTrue();

        Report removed =
                ManifestRun.given(Manifests.project(name, "description: two")).settle();
        assertThat(removed.changes().get(0).notes()).containsExactly("Removing the role ci revokes its tokens (1).");
        Lab.await("the token was not revoked", () -> !authenticates(token));
        ManifestRun.given(withRole("two")).settle();
        assertThat(authenticates(token)).as("after the role is back").isFalse();
    }

    @Test
    void keepsATokenThatIsIssuedBetweenItsReadAndItsWrite() throws IOException {
        ManifestRun.given(withRole("one")).settle();
        var token = new CompletableFuture<String>();
        try (var relay = new FaultyRelay()) {
            relay.before("PUT /api/v1/projects/" + name, () -> token.complete(Roles.issue(name, "ci")));
            ManifestRun.given(withRole("two"))
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .apply()
                    .succeeded();
            assertThat(relay.requests())
                    .filteredOn(request -> request.startsWith("PUT"))
                    .hasSizeGreaterThan(1);
        }
        assertThat(Json.text(Cluster.project(name), "/spec/description")).isEqualTo("two");
        assertThat(authenticates(token.join())).isTrue();
    }

    @Test
    void doesNotBringARevokedTokenBackFromAnExport() {
        ManifestRun.given(withRole("one")).settle();
        String token = Roles.issue(name, "ci");
        JsonNode export = Cluster.project(name);
        ManifestRun.asAdmin(
                "DELETE",
                "projects/" + name + "/roles/ci/token/0?id=" + Json.text(export, "/spec/roles/0/jwtTokens/0/id"),
                "");

        ManifestRun.given(export.toString().replace("\"one\"", "\"two\"")).settle();
        assertThat(Cluster.project(name).at("/spec/roles/0/jwtTokens")).isEmpty();
        assertThat(authenticates(token)).isFalse();
    }

    @Test
    void aRoleTokenDeploysInItsProjectAndIsNotToldThatHiddenApplicationsAreAbsent() {
        ManifestRun.given(withRole("one")).settle();
        ArgoCdConnection role = ManifestRun.connection(new ArgoCdLogin.TokenLogin(Roles.issue(name, "ci")));
        var workload = new Workload();
        ManifestRun.given(workload.manifest("", "main", "project: " + name))
                .through(role)
                .deploying()
                .settle();
        assertThat(workload.liveValue()).isEqualTo("1");

        String hidden = Manifests.application(Lab.unique("hidden"), "", "", "");
        ManifestRun.given(hidden).unvalidated().apply().succeeded();
        assertThat(ManifestRun.given(hidden).through(role).plan().failure())
                .contains("may not exist, or may be hidden", "applications, get, default/hidden-");
        assertThat(ManifestRun.given(hidden).through(role).destroy().failure()).contains("may be hidden");
        assertThat(ManifestRun.given(Manifests.project(Lab.unique("other"), ""))
                        .through(role)
                        .plan()
                        .failure())
                .contains("permission denied");
    }

    @Test
    void saysThatTheNamespaceIsNotArgoCds() {
        assertThat(ManifestRun.given(Manifests.object("AppProject", name, "namespace: jx", ""))
                        .apply()
                        .failure())
                .startsWith(
                        "in.yaml:3: AppProject \"" + name
                                + "\": its namespace is \"jx\", but Argo CD only reads projects in its own namespace, \"argocd\".");
        assertThat(Cluster.project(name).isMissingNode()).isTrue();
    }

    @Test
    void deletesApplicationsBeforeTheirProjectAndCanDoSoTwice() {
        var workload = new Workload();
        String project = withRole("one");
        String application =
                workload.manifest("finalizers: [resources-finalizer.argocd.argoproj.io]", "main", "project: " + name);
        ManifestRun.given(application, project).deploying().apply().succeeded();
        assertThat(ManifestRun.given(project).destroy().failure())
                .contains("these applications still use it: " + workload.name());

        assertThat(ManifestRun.given(project, application).destroy().succeeded().summary())
                .isEqualTo("2 to delete");
        assertThat(Cluster.project(name).isMissingNode()).isTrue();
        assertThat(workload.liveValue()).isEmpty();
        assertThat(ManifestRun.given(project, application).destroy().succeeded().changed())
                .isFalse();
    }

    @Test
    void aWaitSurvivesATemporaryPermissionDenied() {
        ManifestRun.given(withRole("one")).settle();
        var workload = new Workload();
        workload.commit("web.yaml", Manifests.deployment("web"));
        Consumer<String> allow =
                action -> ManifestRun.given(withRole("one").replace("applications,*,", "applications," + action + ","))
                        .apply()
                        .succeeded();

        RunResult result = ManifestRun.given(workload.manifest("", "main", "project: " + name))
                .through(ManifestRun.connection(new ArgoCdLogin.TokenLogin(Roles.issue(name, "ci"))))
                .deploying()
                .when("but Progressing", () -> allow.accept("sync"))
                .when("permission denied", () -> {
                    allow.accept("*");
                    workload.rollOut("web");
                })
                .apply();

        result.succeeded();
        assertThat(result.console()).contains("Retrying: Could not ", "permission denied", "and Healthy");
    }

    @Test
    void aReaderCanPlanButNotApply() {
        ArgoCdConnection viewer = ManifestRun.connection(new ArgoCdLogin.TokenLogin(Lab.setting("VIEWER_TOKEN")));
        ManifestRun both = ManifestRun.given(
                        withRole("one"), Manifests.application(Lab.unique("app"), "", "", "project: " + name))
                .through(viewer);
        assertThat(both.plan().succeeded().summary()).isEqualTo("2 to create");

        RunResult refused = both.apply();
        assertThat(refused.failure()).contains("Could not create AppProject", "permission denied", "RBAC");
        assertThat(refused.report().changes())
                .extracting(Change::status)
                .containsExactly(Change.Status.FAILED, Change.Status.NOT_REACHED);
    }
}
