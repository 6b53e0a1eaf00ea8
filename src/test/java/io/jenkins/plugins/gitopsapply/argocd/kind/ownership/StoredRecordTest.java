package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.kind.cluster.ClusterFingerprints;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import org.junit.jupiter.api.Test;

/** What earlier runs have left on Argo CD's objects still means the same. */
class StoredRecordTest {
    @Test
    void theRecordStillNamesItsOwnerItsKeysAndItsSecrets() {
        String name = Lab.unique("stored");
        String application = Promised.read("1/application.yaml")
                .replace("NAME", name)
                .replace("REPOSITORY", Lab.setting("GIT") + "/none");
        Cluster.create("applications", "argocd", application);
        ManifestRun bare =
                ManifestRun.given(Manifests.application(name, "", "", "")).unvalidated();

        assertThat(bare.plan().failure()).contains("belongs to the owner \"platform\"");
        RunResult applied = bare.owner("platform").apply();

        applied.succeeded();
        assertThat(applied.everything()).contains("name: database").doesNotContain("an-old-secret");
        JsonNode metadata = Cluster.application(name).path("metadata");
        assertThat(metadata.path("labels")).isEqualTo(Cluster.tree("{theirs: kept}"));
        assertThat(Json.keys(metadata.path("annotations"))).contains("theirs").doesNotContain("ours");
        assertThat(Json.strings(metadata.path("finalizers"))).containsExactly("example.com/theirs");
    }

    @Test
    void aClustersFingerprintsStillMatchItsCredentials() {
        JsonNode cluster = Cluster.tree(Promised.read("1/cluster.yaml"));

        JsonNode revealed = new ClusterFingerprints(
                        Json.text(cluster, "/server"), cluster.path("declared"), "v3.4.3", new Secrets())
                .reveal(cluster);

        assertThat(revealed.at("/spec/config")).isEqualTo(cluster.path("declared"));
    }
}
