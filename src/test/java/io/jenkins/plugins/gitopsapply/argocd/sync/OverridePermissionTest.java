package io.jenkins.plugins.gitopsapply.argocd.sync;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** It changes a setting of the whole server. */
@Isolated
class OverridePermissionTest {
    private static final String SETTING = "application.sync.requireOverridePrivilegeForRevisionSync";

    @Test
    void anApprovedSyncIsRefusedBeforeTheWriteOnlyWhereArgoCdDemandsThePermission() {
        assumeTrue(ManifestRun.atLeast(3, 3), "Older servers have no such setting.");
        var workload = new Workload();
        String name = workload.name();
        String policies = Stream.of("get", "update", "sync")
                .map(verb -> "'p, proj:%1$s:ci, applications, %2$s, %1$s/*, allow'".formatted(name, verb))
                .collect(joining(", "));
        ManifestRun.given(
                        Manifests.project(
                                name, Manifests.OPEN_PROJECT + ", roles: [{name: ci, policies: [" + policies + "]}]"),
                        workload.manifest("", "main", "project: " + name))
                .apply()
                .succeeded();
        String token = Roles.issue(name, "ci");
        Lab.await("the token does not work", () -> Roles.works(token));
        IntFunction<RunResult> approveAndApply = limit -> {
            ManifestRun change = ManifestRun.given(
                            workload.manifest("", "main", "project: " + name + ", revisionHistoryLimit: " + limit))
                    .through(ManifestRun.connection(new ArgoCdLogin.TokenLogin(token)))
                    .deploying();
            return change.expecting(change.plan().succeeded()).apply();
        };
        approveAndApply.apply(5).succeeded();

        Cluster.patch("configmaps", "argocd", "argocd-cm", "data: {" + SETTING + ": 'true'}");
        try {
            Lab.await(
                    "the setting was not seen",
                    () -> ManifestRun.call(token, "POST", "applications/" + name + "/sync", "{\"revision\": \"none\"}")
                                    .status()
                            == 403);

            assertThat(approveAndApply.apply(6).failure())
                    .contains("applications, override, " + name + "/" + name, "Nothing was written");
            assertThat(Cluster.application(name)
                            .at("/spec/revisionHistoryLimit")
                            .asInt())
                    .isEqualTo(5);
        } finally {
            Cluster.patch("configmaps", "argocd", "argocd-cm", "data: {" + SETTING + ": null}");
        }
    }
}
