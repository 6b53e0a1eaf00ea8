package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Result;
import io.jenkins.plugins.gitopsapply.manifest.Input;
import io.jenkins.plugins.gitopsapply.manifest.Text;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Checkpoint;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Engine;
import io.jenkins.plugins.gitopsapply.run.Log;
import io.jenkins.plugins.gitopsapply.run.Options;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Values that a build treats as secret, and that reach a manifest as plain text. */
class BuildSecretsTest {
    private final String name = Lab.unique("build-secret");

    @AfterEach
    void delete() {
        Cluster.delete("applications", "argocd", name);
    }

    private String manifest(String hook) {
        return Manifests.application(
                name, "", "helm: {parameters: [{name: slack.url, value: 'https://hooks/" + hook + "'}]}", "");
    }

    private Checkpoint start(Action action, String hook, String... otherSecrets) {
        var operation = new ApplyOperation(
                Argo.connection(Argo.token()),
                Input.of(Text.of("in.yaml", manifest(hook)), Variables.NONE),
                null,
                new Settings(Set.of(Settings.Switch.SKIP_VALIDATION, Settings.Switch.WAIT), List.of(), null, null));
        try (var log = new Log(line -> {})) {
            log.secrets().addIndirect(hook);
            List.of(otherSecrets).forEach(log.secrets()::addIndirect);
            return Engine.start(operation, Context.starting(Options.of(action, Duration.ofMinutes(2)), log));
        }
    }

    @Test
    void isInNoReportDigestOrWaitAndLaterRunsMaskItToo() {
        String digest = start(Action.PLAN, "T0-guess").report().digest();
        Checkpoint first = start(Action.APPLY, "T1-first");
        Checkpoint second = start(Action.APPLY, "T2-second");
        assertThat(Json.text(Cluster.application(name), "/spec/source/helm/parameters/0/value"))
                .isEqualTo("https://hooks/T2-second");
        Result read = Argo.get("Application", List.of(name), null, false);
        Result replaced = Argo.given(manifest("public")).unvalidated().plan();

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
        Report report = start(Action.PLAN, "T1-first", name).report();

        assertThat(report.changes().get(0).name()).isEqualTo("(masked)");
        assertThat(Json.write(report)).doesNotContain(name);
    }

    @Test
    void shortAndCommonOnesThatTheInputHasByChanceChangeNothing() {
        Report plain = start(Action.PLAN, "T1-first").report();
        Report crowded = start(Action.PLAN, "T1-first", "1", "ap", "argocd", "name", "ubern")
                .report();

        assertThat(crowded.changes()).hasSize(1).isEqualTo(plain.changes());
        assertThat(crowded.digest()).isEqualTo(plain.digest());
    }
}
