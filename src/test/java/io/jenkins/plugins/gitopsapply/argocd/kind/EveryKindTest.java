package io.jenkins.plugins.gitopsapply.argocd.kind;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.ChartRepository;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.plan.Change;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** {@link KindContract} for each kind. */
class EveryKindTest {
    @Test
    void noKindIsWithoutTheContract() {
        assertThat(Stream.of(EveryKindTest.class.getDeclaredClasses()).map(Class::getSimpleName))
                .containsExactlyInAnyOrderElementsOf(
                        ObjectKinds.names().stream().map(name -> "Of" + name).toList());
    }

    @Nested
    class OfAppProject extends KindContract {
        @Override
        String manifest(int version) {
            return Manifests.project(name, "description: v" + version);
        }

        @Override
        int stored() {
            return version(Json.text(Cluster.project(name), "/spec/description"));
        }

        @Override
        void drift() {
            Cluster.patch("appprojects", "argocd", name, "spec: {description: v1}");
        }
    }

    @Nested
    class OfApplication extends KindContract {
        private final Workload workload = new Workload();

        @Override
        String manifest(int version) {
            return workload.manifest("", "main", "info: [{name: version, value: v" + version + "}]");
        }

        @Override
        String nameToGet() {
            return workload.name();
        }

        @Override
        int stored() {
            return version(Json.text(Cluster.application(workload.name()), "/spec/info/0/value"));
        }

        @Override
        void drift() {
            Cluster.patch("applications", "argocd", workload.name(), "spec: {info: [{name: version, value: v1}]}");
        }
    }

    @Nested
    class OfApplicationSet extends KindContract {
        @Override
        String manifest(int version) {
            return Declarations.set(name, "default", "v" + version);
        }

        @Override
        int stored() {
            return version(
                    Json.text(Cluster.get("applicationsets", "argocd", name), "/spec/generators/0/list/elements/0/id"));
        }

        @Override
        void drift() {
            Cluster.patch("applicationsets", "argocd", name, "spec: {generators: [{list: {elements: [{id: v1}]}}]}");
        }
    }

    @Nested
    class OfRepository extends KindContract {
        @AutoClose
        private final ChartRepository charts = new ChartRepository(Declarations.SECRET);

        private final String url = charts.newUrl();

        /** Argo CD hides its password. */
        @Override
        List<Change.Action> whenSettled() {
            return List.of(Change.Action.UPDATE);
        }

        @Override
        String manifest(int version) {
            return Declarations.repository(
                    url, "type: helm, name: v" + version + ", username: ci, password: " + Declarations.SECRET);
        }

        @Override
        String nameToGet() {
            return url;
        }

        @Override
        int stored() {
            return Declarations.stored(url, "password").equals(Declarations.SECRET)
                    ? version(Declarations.stored(url, "name"))
                    : -Declarations.stored(url).size();
        }

        @Override
        void drift() {
            Declarations.overwrite(url, "name: v1");
        }
    }

    @Nested
    class OfRepositoryCredentials extends KindContract {
        private final String url = Lab.setting("GIT") + "/" + name + "/";

        /** Argo CD hides its password. */
        @Override
        List<Change.Action> whenSettled() {
            return List.of(Change.Action.UPDATE);
        }

        @Override
        String manifest(int version) {
            return Declarations.template(url, "username: v" + version + ", password: " + Declarations.SECRET);
        }

        @Override
        String nameToGet() {
            return url;
        }

        @Override
        int stored() {
            return Declarations.stored(url, "password").equals(Declarations.SECRET)
                    ? version(Declarations.stored(url, "username"))
                    : -Declarations.stored(url).size();
        }

        @Override
        void drift() {
            Declarations.overwrite(url, "username: v1");
        }
    }

    @Nested
    class OfCluster extends KindContract {
        private final String server = Declarations.newServer();
        private final String token = Lab.setting("KUBERNETES_TOKEN");

        @Override
        String manifest(int version) {
            return Declarations.cluster(server, name + "-v" + version, "env: test", Declarations.login(token));
        }

        @Override
        String nameToGet() {
            return name + "-v2";
        }

        @Override
        int stored() {
            return Declarations.stored(server, "config").contains(token)
                    ? version(Declarations.stored(server, "name"))
                    : -Declarations.stored(server).size();
        }

        @Override
        void drift() {
            Declarations.overwrite(server, "name: " + name + "-v1");
        }
    }

    @Nested
    class OfTLSCertificate extends TrustContract {
        OfTLSCertificate() {
            super("argocd-tls-certs-cm");
        }

        @Override
        String key() {
            return name + ".example.com";
        }

        @Override
        String make(int version) {
            return TrustMaterial.certificate("/O=Example, Inc./CN=git v" + version);
        }
    }

    @Nested
    class OfSSHKnownHost extends TrustContract {
        OfSSHKnownHost() {
            super("argocd-ssh-known-hosts-cm");
        }

        @Override
        String key() {
            return "ssh_known_hosts";
        }

        @Override
        String nameToGet() {
            return "[" + name + ".example.com]:7999";
        }

        @Override
        String make(int version) {
            return nameToGet() + " " + TrustMaterial.hostKey(version);
        }

        /** Other tests have lines in the same key. */
        @Override
        void drift() {
            ManifestRun.given(manifest(1)).apply().succeeded();
        }
    }

    @Nested
    class OfGPGKey extends TrustContract {
        private final TrustMaterial.Keyring keyring = new TrustMaterial.Keyring();

        OfGPGKey() {
            super("argocd-gpg-keys-cm");
        }

        @Override
        String key() {
            return keyring.id();
        }

        @Override
        String make(int version) {
            return keyring.expiringIn(version + "y");
        }

        @Override
        boolean exports() {
            return true;
        }
    }
}
