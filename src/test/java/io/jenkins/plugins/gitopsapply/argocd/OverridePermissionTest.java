package io.jenkins.plugins.gitopsapply.argocd;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jenkins.plugins.gitopsapply.argocd.client.Login;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Result;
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
        assumeTrue(Argo.atLeast(3, 3), "Older servers have no such setting.");
        var workload = new Workload();
        String name = workload.name();
        String policies = Stream.of("get", "update", "sync")
                .map(verb -> "'p, proj:%1$s:ci, applications, %2$s, %1$s/*, allow'".formatted(name, verb))
                .collect(joining(", "));
        Argo.given(
                        Manifests.project(
                                name, Manifests.OPEN_PROJECT + ", roles: [{name: ci, policies: [" + policies + "]}]"),
                        workload.manifest("", "main", "project: " + name))
                .apply()
                .succeeded();
        String token = Roles.issue(name, "ci");
        Lab.await("the token does not work", () -> Roles.works(token));
        IntFunction<Result> approveAndApply = limit -> {
            Argo change = Argo.given(
                            workload.manifest("", "main", "project: " + name + ", revisionHistoryLimit: " + limit))
                    .through(Argo.connection(new Login.Token(token)))
                    .deploying();
            return change.expecting(change.plan().succeeded()).apply();
        };
        approveAndApply.apply(5).succeeded();

        Cluster.patch("configmaps", "argocd", "argocd-cm", "data: {" + SETTING + ": 'true'}");
        try {
            Lab.await(
                    "the setting was not seen",
                    () -> Argo.call(token, "POST", "applications/" + name + "/sync", "{\"revision\": \"none\"}")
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
