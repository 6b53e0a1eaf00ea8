package io.jenkins.plugins.gitopsapply.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.promote.ProtectedBranch;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A promotion to a protected branch, which merges its own pull request. */
final class PullRequestScenario extends PromotionScenario {
    private final ProtectedBranch requests = ProtectedBranch.of(repository);
    private volatile boolean commentGivenUp;

    PullRequestScenario(Path folder, FaultInjector injector) throws IOException {
        super(folder, injector, false);
    }

    @Override
    List<String> arguments() {
        return Stream.concat(
                        super.arguments().stream(),
                        Stream.of("--pull-request", "--merge=auto", "--git-host-kind=gitea"))
                .toList();
    }

    @Override
    List<String> limits(Duration timeout) {
        return List.of("--timeout=" + timeout.toSeconds() + "s", "--merge-timeout=" + timeout.toSeconds() + "s");
    }

    /** The push, the wait for the merge, its last poll, and then the deploy or the closing of the request. */
    @Override
    Duration longestRun(Duration timeout) {
        return timeout.multipliedBy(3).plus(Collections.max(List.of(timeout, TimeLimit.CLEANUP_TIME)));
    }

    @Override
    boolean endedAsMeant(Program run) {
        commentGivenUp |= run.errors().contains("The comment for pull request");
        return super.endedAsMeant(run);
    }

    /** A run that has timed out closes its request, so its rerun rightly opens another. */
    @Override
    void checkDoneOnce(boolean inOneRun) {
        super.checkDoneOnce(inOneRun);
        List<String> states = requests.states();
        assertThat(String.join(" ", states)).matches(inOneRun ? "merged" : "(closed )?merged");
        for (int number = 1; number <= states.size(); number++) {
            assertThat(requests.comments(number)).hasSizeBetween(inOneRun && !commentGivenUp ? 1 : 0, 1);
        }
    }
}
