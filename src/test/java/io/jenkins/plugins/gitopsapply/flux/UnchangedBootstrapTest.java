package io.jenkins.plugins.gitopsapply.flux;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@Tag("concurrent")
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class UnchangedBootstrapTest {
    private final BootstrapRun flux = new BootstrapRun(new SshRepository());
    private final String name = flux.namespace;

    private String kubectl(String words, String... more) {
        return FluxCluster.kubectl(
                "",
                Stream.concat(Stream.of(("-n " + name + " " + words).split(" ")), Stream.of(more))
                        .toArray(String[]::new));
    }

    private void edit(String object, String operation) {
        kubectl(
                "patch " + object + " --type=json -p",
                Cluster.tree("{list: [" + operation + "]}").path("list").toString());
    }

    @Test
    void needsNoDryRunButFindsEveryEdit() {
        String account =
                "patches: [{target: {kind: ServiceAccount, name: kustomize-controller}, patch: '- {op: add, path: /metadata/labels/a, value: b}'}]";
        flux.kustomization = BootstrapRun.kustomization(account);
        flux.apply().succeeded();
        kubectl("create serviceaccount reader");
        kubectl("create clusterrole " + name + " --verb=get,list --resource=*.*");
        kubectl("create clusterrolebinding " + name + " --clusterrole=" + name + " --serviceaccount=" + name
                + ":reader");

        flux.kubeconfig = FluxCluster.kubeconfig()
                .replace(
                        Lab.setting("KUBERNETES_TOKEN"),
                        kubectl("create token reader").strip());
        assertThat(flux.plan()).isEmpty();

        String container = "/spec/template/spec/containers/0";
        edit("networkpolicy/allow-egress", "{op: add, path: /spec/podSelector/matchLabels, value: {a: b}}");
        edit("resourcequota/critical-pods-" + name, "{op: replace, path: /spec/hard/pods, value: '2000'}");
        edit(
                "clusterrole/crd-controller-" + name,
                "{op: add, path: /rules/-, value: {apiGroups: [''], resources: [pods], verbs: [get]}}");
        edit("serviceaccount/source-controller", "{op: remove, path: /metadata/labels/app.kubernetes.io~1version}");
        edit("service/source-controller", "{op: add, path: /spec/selector/a, value: b}");
        edit("deployment/source-controller", "{op: add, path: " + container + "/args/-, value: --debug}");
        edit("deployment/kustomize-controller", "{op: remove, path: " + container + "/env/0}");
        flux.kubeconfig = FluxCluster.kubeconfig();
        flux.kustomization = BootstrapRun.kustomization("");

        assertThat(flux.plan())
                .containsExactlyInAnyOrder(
                        "update File kustomization.yaml",
                        "update NetworkPolicy allow-egress",
                        "update ResourceQuota critical-pods-NS",
                        "update ClusterRole crd-controller-NS",
                        "update ServiceAccount source-controller",
                        "update ServiceAccount kustomize-controller",
                        "update Service source-controller",
                        "update Deployment source-controller",
                        "update Deployment kustomize-controller");
    }
}
