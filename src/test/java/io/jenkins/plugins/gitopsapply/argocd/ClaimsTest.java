package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Log;
import io.jenkins.plugins.gitopsapply.run.Options;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What a run locks against the other builds of its controller. */
class ClaimsTest {
    private static Set<String> claims(Argo run) {
        try (var log = new Log(line -> {})) {
            return run.operation().claims(Context.starting(Options.of(Action.APPLY, Duration.ofMinutes(1)), log));
        }
    }

    @Test
    void areTheSameByEveryWayToTheServerAndCoverWhatPruningDeletes() {
        String kept = Lab.unique("kept");
        String pruned = Lab.unique("pruned");
        Argo.given(Manifests.project(kept, ""), Manifests.application(pruned, "", "", ""))
                .owner(kept)
                .unvalidated()
                .settle();

        for (Connection way : List.of(
                Argo.connection(Argo.token()),
                Argo.connection(Lab.setting("ARGOCD"), Argo.token()),
                Installations.core(Installations.administrator(), null))) {
            assertThat(claims(Argo.given(Manifests.project(kept, ""))
                            .pruning(kept, 5)
                            .through(way)))
                    .containsExactlyInAnyOrder("AppProject \"" + kept + "\"", "Application \"" + pruned + "\"");
        }
    }
}
