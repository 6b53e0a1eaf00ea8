package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FormerSecretTest {
    private final Workload workload = Chart.in(new Workload());

    private ManifestRun withValue(String value) {
        return ManifestRun.given(workload.manifest()
                .replace("path: app", "path: app, helm: {parameters: [{name: value, value: '" + value + "'}]}"));
    }

    private RunResult get() {
        return ManifestRun.get("Application", List.of(workload.name()), null, false);
    }

    @Test
    void staysMaskedInTheHistoryAndAfterARollbackWhileThePlainValueShows() {
        withValue("${WORD}")
                .variables(Map.of(), Map.of("WORD", "earlier-word"))
                .deploying()
                .apply()
                .succeeded();
        withValue("plain-text").deploying().settle();

        RunResult before = get();
        RunResult rollback = SelectionRun.named(workload.name()).rollBack();
        assertThat(workload.liveValue()).isEqualTo("earlier-word");
        RunResult after = get();
        RunResult again = withValue("plain-text").apply();

        assertThat(Json.text(before.succeeded().objects().get(0), "/spec/source/helm/parameters/0/value"))
                .isEqualTo("plain-text");
        assertThat(List.of(before, rollback, after, again)).allSatisfy(result -> {
            result.succeeded();
            assertThat(result.everything()).contains("(masked").doesNotContain("earlier-word");
        });
        Cluster.delete("applications", "argocd", workload.name());
    }
}
