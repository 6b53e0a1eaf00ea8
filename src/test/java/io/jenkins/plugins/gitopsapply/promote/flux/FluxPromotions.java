package io.jenkins.plugins.gitopsapply.promote.flux;

import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the tests of promotions to Flux, and of reconciliations, share. */
final class FluxPromotions {
    static final String RELEASE = """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: web}
            spec:
              interval: 1h
              chart:
                spec: {chart: ./charts/web, reconcileStrategy: %s, sourceRef: {kind: GitRepository, name: config}}
              values:
                replicas: 1
            """;

    private FluxPromotions() {}

    /** @param name as KIND/NAME */
    static FluxTargets target(FluxNamespace namespace, String name) {
        return target(FluxCluster.kubeconfig(), namespace, name);
    }

    static FluxTargets target(String kubeconfig, FluxNamespace namespace, String name) {
        return new FluxTargets(
                new Kubeconfig(List.of(InputText.of("kubeconfig", kubeconfig)), null, null, null),
                "flux",
                List.of(name.replace("/", "/" + namespace.name() + "/")));
    }

    /** The release {@code web}, which the Kustomization {@code apps} applies, with its chart in the same repository. */
    static ConfigRepository deployRelease(FluxNamespace flux, String strategy) {
        return deployRelease(flux, Map.of("apps/web.yaml", RELEASE.formatted(strategy)));
    }

    /** @param apps the files of the Kustomization's folder */
    static ConfigRepository deployRelease(FluxNamespace flux, Map<String, String> apps) {
        var files = new HashMap<>(apps);
        files.putAll(Map.of(
                "charts/web/Chart.yaml",
                "apiVersion: v2\nname: web\nversion: 1.0.0\n",
                "charts/web/values.yaml",
                "container: main\nimage:\n  repository: " + ConfigRepository.WEB + "\n  tag: '1'\n",
                "charts/web/templates/web.yaml",
                """
                        apiVersion: apps/v1
                        kind: Deployment
                        metadata: {name: '{{ .Release.Name }}'}
                        spec:
                          replicas: {{ .Values.replicas }}
                          selector: {matchLabels: {app: web}}
                          template:
                            metadata: {labels: {app: web}}
                            spec:
                              containers:
                                - name: {{ .Values.container }}
                                  image: '{{ .Values.image.repository }}:{{ .Values.image.tag }}'
                        """));
        var repository = new ConfigRepository(files);
        flux.follow(repository.url());
        flux.deploy("apps", "apps");
        flux.awaitReady("HelmRelease", "web");
        return repository;
    }
}
