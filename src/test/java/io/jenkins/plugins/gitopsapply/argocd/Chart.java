package io.jenkins.plugins.gitopsapply.argocd;

import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.merge.SourceOverrides;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A workload's Helm chart, whose ConfigMap {@code settings} shows its values {@code value} and {@code other}. */
public final class Chart {
    private Chart() {}

    /** Turns the workload's folder into that chart. With {@code ready} false, it has a Deployment that never is. */
    public static Workload in(Workload workload) {
        workload.repository()
                .commit(Map.of(
                        "app/settings.yaml", "",
                        "app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}",
                        "app/values.yaml", "{value: '1', other: '', ready: true}",
                        "app/templates/web.yaml",
                                "{{ if not .Values.ready }}\n" + Manifests.deployment("web") + "{{ end }}"));
        workload.commit("templates/settings.yaml", """
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: settings}
                data:
                  value: {{ .Values.value | quote }}
                  other: {{ .Values.dbPassword | default .Values.other | quote }}
                  release: {{ .Release.Name | sha1sum | quote }}
                """);
        return workload;
    }

    /** A merge of Helm parameters, given as alternating names and values. */
    public static ManifestRun set(Workload workload, String... parameters) {
        var values = new HashMap<String, String>();
        for (int i = 0; i < parameters.length; i += 2) {
            values.put(parameters[i], parameters[i + 1]);
        }
        return merge(workload, new SourceOverrides(List.of(), values, null, null));
    }

    public static ManifestRun merge(Workload workload, SourceOverrides overrides) {
        return ManifestRun.given(
                        overrides.manifest("short form", workload.name()).content())
                .with(ApplyOptions.Switch.MERGE);
    }
}
