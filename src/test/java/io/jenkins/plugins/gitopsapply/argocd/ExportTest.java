package io.jenkins.plugins.gitopsapply.argocd;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Exports of objects that kubectl made. The empty fields are named too, since a lab's CRDs may accept anything. */
class ExportTest {
    private final String name = Lab.unique("export");

    @AfterEach
    void delete() {
        List.of("applicationsets", "applications", "appprojects")
                .forEach(plural -> Cluster.delete(plural, "argocd", name));
    }

    private Report export(String kind, String plural, String spec) {
        Cluster.create(plural, "argocd", Manifests.object(kind, name, "", spec));
        Lab.await(
                "Argo CD does not list it",
                () -> !ManifestRun.get(kind, List.of(name), null, true)
                        .report()
                        .objects()
                        .isEmpty());
        return ManifestRun.get(kind, List.of(name), null, true).succeeded();
    }

    /** The spec of the export, which kubectl must accept and which must plan as unchanged. */
    private JsonNode roundTrip(String kind, String plural, String spec) {
        Report export = export(kind, plural, spec);
        String yaml = requireNonNull(export.yaml());
        Program.run(yaml, "kubectl", "apply", "--dry-run=server", "-f", "-").succeeded();
        assertThat(ManifestRun.given(yaml).plan().succeeded().changed())
                .as(yaml)
                .isFalse();
        assertThat(export.warnings()).isEmpty();
        return export.objects().get(0).path("spec");
    }

    private static String application(String source) {
        return "project: default, " + Manifests.destination("default") + ", source: {" + Manifests.nowhere() + ", "
                + source + "}";
    }

    @Test
    void aProjectsExportIsValidAndPlansAsUnchanged() {
        String spec = "clusterResourceWhitelist: [{group: '', kind: Namespace}], "
                + "namespaceResourceBlacklist: [{group: '', kind: Secret}], roles: [{name: reader}]";

        assertThat(roundTrip("AppProject", "appprojects", spec)).isEqualTo(Cluster.tree("{" + spec + "}"));
    }

    @Test
    void anApplicationsExportIsValidAndPlansAsUnchanged() {
        String spec = application("plugin: {env: [{name: EMPTY, value: ''}, {name: TOKEN, value: '${TOKEN}'}]}")
                + ", info: [{name: owner, value: ''}], ignoreDifferences: [{kind: '', jsonPointers: [/spec]}]";

        assertThat(roundTrip("Application", "applications", spec)).isEqualTo(Cluster.tree("{" + spec + "}"));
    }

    @Test
    void anApplicationSetsExportIsValidAndPlansAsUnchanged() {
        String helm = """
                helm: {parameters: [{name: db.password, value: '{{dbPassword}}'}], values: 'tag: 1.10',
                  valuesObject: {automountServiceAccountToken: false, auth: {adminPasswordKey: password}}}""";
        String spec = """
                generators: [
                  {list: {elements: [], template: {metadata: {}, spec: {project: other, destination: {}}}}},
                  {list: {elements: [], template: {metadata: {name: a}, spec: {project: '', destination: {}}}}},
                  {clusters: {selector: {matchLabels: {argocd.argoproj.io/secret-type: cluster, name: %1$s}}}},
                  {git: {repoURL: 'http://127.0.0.1:1/a.git', revision: '', directories: [{path: a}]}},
                  {pullRequest: {bitbucketServer: {api: 'http://127.0.0.1:1', project: a, repo: b,
                    bearerToken: {tokenRef: {secretName: bitbucket, key: token}}}}}],
                  template: {metadata: {name: %1$s}, spec: {%2$s}}""".formatted(name, application(helm));

        JsonNode exported = roundTrip("ApplicationSet", "applicationsets", spec);

        assertThat(Json.scalars(exported)).isEqualTo(Json.scalars(Cluster.tree("{" + spec + "}")));
        assertThat(exported.at("/generators/0/list/template"))
                .isEqualTo(Cluster.tree("{metadata: {}, spec: {project: other, destination: {}}}"));
    }

    @Test
    void saysWhereASecretIsMasked() {
        Report export = export("Application", "applications", application("helm: {valuesObject: {token: real-word}}"));

        assertThat(export.warnings()).singleElement().asString().contains("spec.source.helm.valuesObject.token");
    }
}
