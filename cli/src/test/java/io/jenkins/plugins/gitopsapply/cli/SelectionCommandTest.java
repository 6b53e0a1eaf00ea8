package io.jenkins.plugins.gitopsapply.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionCommandTest {
    @TempDir
    Path folder;

    @Test
    void promotesPreviewsSyncsAndRollsBack() throws IOException {
        Workload workload = Chart.in(new Workload());
        Files.writeString(folder.resolve("app.yaml"), workload.manifest());
        Terminal terminal = new Terminal(folder).connected();
        Function<String, Program> run =
                line -> terminal.run(line.replace("APP", workload.name()).split(" "));
        run.apply("apply -f app.yaml").succeeded();

        assertThat(run.apply("sync APP --plan --preview --detailed-exitcode").exitCode())
                .isEqualTo(2);
        for (String file : List.of("report.json", "report.diff", "report.md", "report.html")) {
            assertThat(folder.resolve("gitops-apply-report").resolve(file))
                    .content(UTF_8)
                    .contains("+kind: ConfigMap");
        }
        assertThat(run.apply("sync APP --no-wait --terminate").succeeded()).contains("was synced to");
        assertThat(run.apply("apply --name APP --helm-set value=2 --revision HEAD --sync --wait --rollback-on-failure")
                        .succeeded())
                .contains("If it fails, it is rolled back to");
        assertThat(workload.liveValue()).isEqualTo("2");

        assertThat(run.apply("rollback APP").succeeded()).contains("and Healthy");
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sync                                       | No application is named
            sync web -l a=b                            | cannot be used with
            sync --selector=                           | is blank or malformed
            sync web --revision=                       | is blank.
            sync web --resource web                    | does not name a resource
            sync web --sync-option Replac=true         | Did you mean "Replace"?
            rollback web api --history-id 1            | its own history ids
            apply --image web:1                        | --name with --image
            apply -f a.yaml --name web --revision v2   | Give either --file
            apply --name web --image web:              | has no tag or digest
            apply --name web --helm-set tag=           | The entry "tag" of
            apply -f a.yaml --terminate                | it ends only a sync that this run started
            apply -f a.yaml --rollback-on-failure      | the run cannot see a failure
            """)
    void refusesBadUsageBeforeItConnects(String arguments, String message) {
        Program result = new Terminal(folder)
                .set("ARGOCD_SERVER", "127.0.0.1:1")
                .set("ARGOCD_AUTH_TOKEN", "unused")
                .run(arguments.split(" "));

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.errors()).contains(message);
    }
}
