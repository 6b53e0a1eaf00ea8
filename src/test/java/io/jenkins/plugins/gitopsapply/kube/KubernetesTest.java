package io.jenkins.plugins.gitopsapply.kube;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("concurrent")
class KubernetesTest {
    private static Kubernetes client() {
        var access = new Kubeconfig(List.of(InputText.of("kubeconfig", Lab.read("kubeconfig"))), null, null, null);
        return new Kubernetes(access, Deadline.after(Duration.ofMinutes(2)), new Secrets());
    }

    private static JsonNode configMap(String data) {
        return Cluster.tree(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {team: x}}, data: " + data + "}");
    }

    @Test
    void createsReadsUpdatesAndDeletesAnObject() {
        Kubernetes kubernetes = client();
        String namespace = Cluster.newNamespace("kube");
        ApiResource maps = requireNonNull(kubernetes.discover("v1", namespace).get("ConfigMap"));

        assertThat(kubernetes
                        .dryRun(maps, configMap("{k: one}"), "test")
                        .at("/data/k")
                        .asText())
                .isEqualTo("one");
        assertThat(kubernetes.get(maps, "a")).isEmpty();
        ObjectNode created = kubernetes.create(maps, configMap("{k: one}"));
        kubernetes.patch(maps, "a", Cluster.tree("{data: {other: kept}}"));
        kubernetes.apply(maps, configMap("{k: two}"), "test");

        assertThat(Cluster.get("configmaps", namespace, "a").path("data"))
                .isEqualTo(Cluster.tree("{k: two, other: kept}"));
        assertThatThrownBy(() -> kubernetes.update(maps, created)).isInstanceOf(TransientFailure.class);
        assertThat(kubernetes.list(maps, "team=x")).hasSize(1);
        assertThat(kubernetes.list(maps, "team=y")).isEmpty();
        assertThat(kubernetes.delete(maps, "a")).isTrue();
        assertThat(kubernetes.delete(maps, "a")).isFalse();
    }

    @Test
    void deletesOnlyTheObjectAsItWasRead() {
        Kubernetes kubernetes = client();
        ApiResource maps = ApiResource.of("v1", "configmaps").in(Cluster.newNamespace("kube"));
        ObjectNode created = kubernetes.create(maps, configMap("{k: one}"));
        ObjectNode changed = kubernetes.apply(maps, configMap("{k: two}"), "test");

        assertThatThrownBy(() -> kubernetes.delete(maps, created)).isInstanceOf(TransientFailure.class);
        assertThat(kubernetes.delete(maps, changed)).isTrue();
        assertThat(kubernetes.delete(maps, changed)).isFalse();
    }

    @Test
    void treatsAnUnknownKindAsEmpty() {
        assertThat(client().list(ApiResource.of("absent.example.com/v1", "things"), ""))
                .isEmpty();
        assertThat(client().discover("absent.example.com/v1", "default")).isEmpty();
    }

    @Test
    void reportsTheServersMessage() {
        assertThatThrownBy(() ->
                        client().create(ApiResource.of("v1", "configmaps").in("default"), configMap("{'a b': c}")))
                .isInstanceOfSatisfying(
                        KubernetesError.class, e -> assertThat(e.status()).isEqualTo(422))
                .hasMessageContaining("did not create configmaps/a in default")
                .hasMessageContaining("a valid config key");
    }
}
