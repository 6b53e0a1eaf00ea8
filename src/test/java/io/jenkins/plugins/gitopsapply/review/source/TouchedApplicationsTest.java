package io.jenkins.plugins.gitopsapply.review.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.git.CommitContent;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TouchedApplicationsTest {
    private static final String URL = "https://git.example.com/shop/config.git";

    private static Snapshot files(Snapshot snapshot, Map<String, String> files) {
        return snapshot.with(CommitContent.ofTexts(files, "Edit").files());
    }

    @ParameterizedTest
    @CsvSource({
        "secrets://../env/prod.yaml, true",
        "secrets://?../env/prod.yaml, true",
        "secrets://sops!../env/prod.yaml, true",
        "secrets://$values/env/prod.yaml, true",
        "secrets://../env/$ARGOCD_APP_NAME.yaml, true",
        "secrets+gpg-import:///keys/key.asc?../env/prod.yaml, true",
        "secrets+age-import-kubernetes://argocd/keys#key.txt?../env/prod.yaml, true",
        "secrets+literal://ref+sops://../env/prod.yaml#/password, true",
        "secrets://../env/staging.yaml, false",
        "https://example.com/env/prod.yaml?/env/prod.yaml, false"
    })
    void followsAValuesFileThatAHelmPluginReads(String entry, boolean touched) {
        Snapshot before =
                files(Snapshot.empty("main"), Map.of("chart/Chart.yaml", "name: web", "env/prod.yaml", "a: 1"));
        Snapshot after = files(before, Map.of("env/prod.yaml", "a: 2"));
        var applications = new TouchedApplications(
                new ComparedCommits(RepositoryName.of(URL), "main", true, before, after, before));

        for (String helm : new String[] {"valueFiles: ['%s']", "fileParameters: [{name: a, path: '%s'}]"}) {
            JsonNode application = Cluster.tree(
                    "{metadata: {name: prod}, spec: {sources: [{repoURL: '%1$s', path: chart, helm: {%2$s}}, {repoURL: '%1$s', ref: values}]}}"
                            .formatted(URL, helm.formatted(entry)));
            assertThat(applications.includes(application)).as(helm).isEqualTo(touched);
        }
    }
}
