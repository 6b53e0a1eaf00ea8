package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What a run locks against the other builds of its controller. */
class ClaimsTest {
    private static Set<String> claims(ManifestRun run) {
        try (var log = new RunLog(line -> {})) {
            return run.operation()
                    .locks(RunContext.starting(RunOptions.of(RunAction.APPLY, Duration.ofMinutes(1)), log));
        }
    }

    @Test
    void areTheSameByEveryWayToTheServerAndCoverWhatPruningDeletes() {
        String kept = Lab.unique("kept");
        String pruned = Lab.unique("pruned");
        ManifestRun.given(Manifests.project(kept, ""), Manifests.application(pruned, "", "", ""))
                .owner(kept)
                .unvalidated()
                .settle();

        for (ArgoCdConnection way : List.of(
                ManifestRun.connection(ManifestRun.token()),
                ManifestRun.connection(Lab.setting("ARGOCD"), ManifestRun.token()),
                Installations.core(Installations.administrator(), null))) {
            assertThat(claims(ManifestRun.given(Manifests.project(kept, ""))
                            .pruning(kept, 5)
                            .through(way)))
                    .containsExactlyInAnyOrder("AppProject \"" + kept + "\"", "Application \"" + pruned + "\"");
        }
    }
}
