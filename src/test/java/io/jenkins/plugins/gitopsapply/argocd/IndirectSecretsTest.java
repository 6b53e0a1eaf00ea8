package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SteppedRun;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.ManifestInput;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.RunState;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Values that a build treats as secret, and that reach a manifest as plain text. */
class IndirectSecretsTest {
    private final String name = Lab.unique("build-secret");

    @AfterEach
    void delete() {
        Cluster.delete("applications", "argocd", name);
    }

    private String manifest(String hook) {
        return Manifests.application(
                name, "", "helm: {parameters: [{name: slack.url, value: 'https://hooks/" + hook + "'}]}", "");
    }

    private RunState start(RunAction action, String hook, String... otherSecrets) {
        var operation = new ApplyOperation(
                ManifestRun.connection(ManifestRun.token()),
                ManifestInput.of(InputText.of("in.yaml", manifest(hook)), Variables.NONE),
                null,
                new ApplyOptions(
                        Set.of(ApplyOptions.Switch.SKIP_VALIDATION),
                        new DeployOptions(Set.of(DeployOption.WAIT)),
                        List.of(),
                        null));
        try (var log = new RunLog(line -> {})) {
            log.secrets().addIndirect(hook);
            List.of(otherSecrets).forEach(log.secrets()::addIndirect);
            return new SteppedRun(operation, RunOptions.of(action, Duration.ofMinutes(2)), log).start();
        }
    }

    @Test
    void isInNoReportDigestOrWaitAndLaterRunsMaskItToo() {
        String digest = start(RunAction.PLAN, "T0-guess").report().digest();
        RunState first = start(RunAction.APPLY, "T1-first");
        RunState second = start(RunAction.APPLY, "T2-second");
        assertThat(Json.text(Cluster.application(name), "/spec/source/helm/parameters/0/value"))
                .isEqualTo("https://hooks/T2-second");
        RunResult read = ManifestRun.get("Application", List.of(name), null, false);
        RunResult replaced = ManifestRun.given(manifest("public")).unvalidated().plan();

        assertThat(first.report().digest()).isNotNull().isEqualTo(digest);
        assertThat(first.pending().findValue("hash"))
                .isNotNull()
                .isEqualTo(second.pending().findValue("hash"));
        assertThat(replaced.console()).contains("value: (masked)", "value: https://hooks/public");
        assertThat(Json.write(List.of(first, second)) + read.everything() + replaced.everything())
                .doesNotContain("T1-first", "T2-second");
    }

    @Test
    void isMaskedInTheNameAndAddressOfAnObject() {
        Report report = start(RunAction.PLAN, "T1-first", name).report();

        assertThat(report.changes().get(0).name()).isEqualTo("(masked)");
        assertThat(Json.write(report)).doesNotContain(name);
    }

    @Test
    void shortAndCommonOnesThatTheInputHasByChanceChangeNothing() {
        Report plain = start(RunAction.PLAN, "T1-first").report();
        Report crowded = start(RunAction.PLAN, "T1-first", "1", "ap", "argocd", "name", "ubern")
                .report();

        assertThat(crowded.changes()).hasSize(1).isEqualTo(plain.changes());
        assertThat(crowded.digest()).isEqualTo(plain.digest());
    }
}
