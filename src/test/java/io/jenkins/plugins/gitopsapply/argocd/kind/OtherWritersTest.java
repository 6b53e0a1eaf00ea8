package io.jenkins.plugins.gitopsapply.argocd.kind;

import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.repository;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.template;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Argo;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Result;
import java.util.HashMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Someone else acts between a plan and its writes, on the kinds that Argo CD keeps in Secrets and ConfigMaps. */
class OtherWritersTest {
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
        IntFunction<Argo> version = number -> Argo.given(manifest.apply(number));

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

    private static Argo afterPlan(Argo ours, Supplier<Result> theirs) {
        return ours.when("Digest:", () -> theirs.get().succeeded());
    }
}
