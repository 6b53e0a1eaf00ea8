package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Login;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Result;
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
        return Argo.call(token, "GET", "applications?name=none", null).successful();
    }

    @Test
    void keepsRoleTokensWhenTheProjectChangesAndRevokesThemWithTheRole() {
        Argo.given(withRole("one")).settle();
        String token = Roles.issue(name, "ci");
        assertThat(Argo.given(withRole("one")).plan().succeeded().changed()).isFalse();

        Argo.given(withRole("two")).settle();
        assertThat(Json.text(Cluster.project(name), "/spec/description")).isEqualTo("two");
        assertThat(authenticates(token)).isTrue();

        Report removed = Argo.given(Manifests.project(name, "description: two")).settle();
        assertThat(removed.changes().get(0).notes()).containsExactly("Removing the role ci revokes its tokens (1).");
        Lab.await("the token was not revoked", () -> !authenticates(token));
        Argo.given(withRole("two")).settle();
        assertThat(authenticates(token)).as("after the role is back").isFalse();
    }

    @Test
    void keepsATokenThatIsIssuedBetweenItsReadAndItsWrite() throws IOException {
        Argo.given(withRole("one")).settle();
        var token = new CompletableFuture<String>();
        try (var relay = new FaultyRelay()) {
            relay.before("PUT /api/v1/projects/" + name, () -> token.complete(Roles.issue(name, "ci")));
            Argo.given(withRole("two"))
                    .through(Argo.connection(relay.url(), Argo.token()))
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
        Argo.given(withRole("one")).settle();
        String token = Roles.issue(name, "ci");
        JsonNode export = Cluster.project(name);
        Argo.asAdmin(
                "DELETE",
                "projects/" + name + "/roles/ci/token/0?id=" + Json.text(export, "/spec/roles/0/jwtTokens/0/id"),
                "");

        Argo.given(export.toString().replace("\"one\"", "\"two\"")).settle();
        assertThat(Cluster.project(name).at("/spec/roles/0/jwtTokens")).isEmpty();
        assertThat(authenticates(token)).isFalse();
    }

    @Test
    void aRoleTokenDeploysInItsProjectAndIsNotToldThatHiddenApplicationsAreAbsent() {
        Argo.given(withRole("one")).settle();
        Connection role = Argo.connection(new Login.Token(Roles.issue(name, "ci")));
        var workload = new Workload();
        Argo.given(workload.manifest("", "main", "project: " + name))
                .through(role)
                .deploying()
                .settle();
        assertThat(workload.liveValue()).isEqualTo("1");

        String hidden = Manifests.application(Lab.unique("hidden"), "", "", "");
        Argo.given(hidden).unvalidated().apply().succeeded();
        assertThat(Argo.given(hidden).through(role).plan().failure())
                .contains("may be absent or only hidden", "applications, get, default/hidden-");
        assertThat(Argo.given(hidden).through(role).destroy().failure()).contains("only hidden");
        assertThat(Argo.given(Manifests.project(Lab.unique("other"), ""))
                        .through(role)
                        .plan()
                        .failure())
                .contains("permission denied");
    }

    @Test
    void saysThatTheNamespaceIsNotArgoCds() {
        assertThat(Argo.given(Manifests.object("AppProject", name, "namespace: jx", ""))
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
        Argo.given(application, project).deploying().apply().succeeded();
        assertThat(Argo.given(project).destroy().failure())
                .contains("these applications still use it: " + workload.name());

        assertThat(Argo.given(project, application).destroy().succeeded().summary())
                .isEqualTo("2 to delete");
        assertThat(Cluster.project(name).isMissingNode()).isTrue();
        assertThat(workload.liveValue()).isEmpty();
        assertThat(Argo.given(project, application).destroy().succeeded().changed())
                .isFalse();
    }

    @Test
    void aWaitOutlastsASpellOfPermissionDenied() {
        Argo.given(withRole("one")).settle();
        var workload = new Workload();
        workload.commit("web.yaml", Manifests.deployment("web"));
        Consumer<String> allow =
                action -> Argo.given(withRole("one").replace("applications,*,", "applications," + action + ","))
                        .apply()
                        .succeeded();

        Result result = Argo.given(workload.manifest("", "main", "project: " + name))
                .through(Argo.connection(new Login.Token(Roles.issue(name, "ci"))))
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
        Connection viewer = Argo.connection(new Login.Token(Lab.setting("VIEWER_TOKEN")));
        Argo both = Argo.given(withRole("one"), Manifests.application(Lab.unique("app"), "", "", "project: " + name))
                .through(viewer);
        assertThat(both.plan().succeeded().summary()).isEqualTo("2 to create");

        Result refused = both.apply();
        assertThat(refused.failure()).contains("Could not create AppProject", "permission denied", "RBAC");
        assertThat(refused.report().changes())
                .extracting(Change::status)
                .containsExactly(Change.Status.FAILED, Change.Status.NOT_REACHED);
    }
}
