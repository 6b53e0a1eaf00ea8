package io.jenkins.plugins.gitopsapply.argocd.kind;

import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.cluster;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.login;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.repository;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.stored;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.template;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import java.util.HashMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Someone else acts between a plan and its writes, on the kinds that Argo CD keeps in Secrets and ConfigMaps. */
class ConcurrentSecretWriteTest {
    private final String name = Lab.unique("race");
    private final String server = Declarations.newServer();
    private final String config = login(Lab.setting("KUBERNETES_TOKEN"));

    @AfterEach
    void unregister() {
        Cluster.delete("applications", "argocd", name);
        Declarations.remove(server);
    }

    /** Each kind's manifest for a version. */
    static Stream<Named<IntFunction<String>>> listedKinds() {
        String git = Declarations.newRepository();
        String host = Lab.unique("race") + ".example.com";
        var certificates = new HashMap<Integer, String>();
        return Stream.of(
                Named.of("Repository", version -> repository(git, "name: v" + version)),
                Named.of("RepositoryCredentials", version -> template(git + "/", "username: v" + version)),
                Named.of(
                        "TLSCertificate",
                        version -> Declarations.configMap(
                                "argocd-tls-certs-cm",
                                host,
                                certificates.computeIfAbsent(
                                        version, absent -> TrustMaterial.certificate("/CN=v" + version)))),
                Named.of(
                        "SSHKnownHost",
                        version -> Declarations.configMap(
                                "argocd-ssh-known-hosts-cm",
                                "ssh_known_hosts",
                                host + " " + TrustMaterial.hostKey(version))));
    }

    @ParameterizedTest
    @MethodSource("listedKinds")
    void whatWasCreatedChangedOrDeletedSinceThePlanIsLeftAsItIs(IntFunction<String> manifest) {
        IntFunction<ManifestRun> version = number -> ManifestRun.given(manifest.apply(number));

        assertThat(afterPlan(version.apply(1), version.apply(2)::apply).apply().failure())
                .contains("was created by someone else");
        assertThat(version.apply(2).plan().succeeded().changed()).isFalse();

        assertThat(afterPlan(version.apply(1), version.apply(3)::apply).apply().failure())
                .contains("was changed by someone else");
        assertThat(version.apply(3).plan().succeeded().changed()).isFalse();

        assertThat(afterPlan(version.apply(3), version.apply(2)::apply)
                        .destroy()
                        .failure())
                .contains("was changed by someone else");
        assertThat(version.apply(2).plan().succeeded().changed()).isFalse();

        assertThat(afterPlan(version.apply(1), version.apply(2)::destroy)
                        .apply()
                        .failure())
                .contains("was deleted by someone else");
        assertThat(version.apply(1).plan().succeeded().summary()).isEqualTo("1 to create");

        afterPlan(version.apply(1), version.apply(1)::apply).apply().succeeded();
        afterPlan(version.apply(1), version.apply(1)::destroy).destroy().succeeded();
    }

    @Test
    void aClusterThatAnotherOwnerAdoptedIsNotPruned() {
        String manifest = cluster(server, name, "", config);
        ManifestRun.given(manifest).owner(name).apply().succeeded();
        ManifestRun adoption = ManifestRun.given(manifest).owner("pay").with(ApplyOptions.Switch.ADOPT);

        RunResult pruned = afterPlan(
                        ManifestRun.given(Manifests.project(name, "")).pruning(name, 1), adoption::apply)
                .apply();

        assertThat(pruned.everything()).contains("\"pay\"");
        assertThat(stored(server)).hasSize(1);
    }

    @Test
    void aClusterThatWasCreatedOrDeletedSinceThePlanIsLeftAsItIs() {
        ManifestRun theirs = ManifestRun.given(cluster(server, name, "", config));
        ManifestRun loginless =
                ManifestRun.given(cluster(server, name, "", "{\"tlsClientConfig\": {\"insecure\": true}}"));

        assertThat(afterPlan(loginless, theirs::apply).apply().failure()).contains("someone else");
        assertThat(stored(server, "config")).contains(Lab.setting("KUBERNETES_TOKEN"));

        assertThat(afterPlan(ManifestRun.given(cluster(server, name, "env: test", config)), theirs::destroy)
                        .apply()
                        .failure())
                .contains("someone else");
        assertThat(stored(server)).isEmpty();
    }

    @Test
    void aClusterThatGainedAnApplicationIsNeitherRenamedNorReplaced() {
        ManifestRun.given(cluster(server, name, "", config)).apply().succeeded();
        String application = Manifests.application(name, "", "", "");
        ManifestRun byName = ManifestRun.given(
                        application.replace("server: '" + ServerInfo.IN_CLUSTER + "'", "name: " + name))
                .unvalidated();
        ManifestRun byUrl = ManifestRun.given(application.replace(ServerInfo.IN_CLUSTER, server))
                .unvalidated();
        String successor = Declarations.newServer();

        assertThat(afterPlan(ManifestRun.given(cluster(server, name + "-new", "", config)), byName::apply)
                        .apply()
                        .failure())
                .contains("renaming it would break");
        assertThat(afterPlan(ManifestRun.given(cluster(successor, name, "", config)), byUrl::apply)
                        .apply()
                        .failure())
                .contains("still use it");

        assertThat(stored(server, "name")).isEqualTo(name);
        assertThat(stored(successor)).isEmpty();
    }

    private static ManifestRun afterPlan(ManifestRun ours, Supplier<RunResult> theirs) {
        return ours.when("Digest:", () -> theirs.get().succeeded());
    }
}
