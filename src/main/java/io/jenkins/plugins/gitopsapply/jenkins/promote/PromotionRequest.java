package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import hudson.Util;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.promote.PromoteOperation;
import io.jenkins.plugins.gitopsapply.promote.PromoteOptions;
import io.jenkins.plugins.gitopsapply.promote.RequestedEdits;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.repository.BuildIdentity;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import java.time.Duration;
import java.util.Map;
import jenkins.model.Jenkins;

/** Binds a step's arguments and credentials, for the place where the work runs. */
record PromotionRequest(PromoteStep step, BuildContext build) {
    PromoteOperation operation(StepRepositories git, Checks checks) {
        var targets = new StepTargets(step);
        var edits = new RequestedEdits(
                Util.fixNull(step.getImage()).stream()
                        .map(ImageReference::parse)
                        .toList(),
                requireNonNullElse(step.getSet(), Map.of()),
                step.getChartVersion(),
                targets.from(build),
                step.getFiles() == null ? null : AgentFolder.of(build, step.getFiles()),
                step.isRevert());
        return new PromoteOperation(targets.selection(build), edits, git.access(build), options(checks));
    }

    private PromoteOptions options(Checks checks) {
        Run<?, ?> run = build.run();
        String root = Jenkins.get().getRootUrl();
        return new PromoteOptions(
                step.getMessage(),
                step.isWait(),
                step.getHealthyFor() == null
                        ? Duration.ZERO
                        : Durations.require(argument("healthyFor"), step.getHealthyFor()),
                step.isRevertOnFailure(),
                step.isSyncPrune(),
                checks,
                new BuildIdentity(
                        run.getParent().getFullName(),
                        run.getNumber(),
                        root == null ? null : root + run.getUrl(),
                        run.getStartTimeInMillis()),
                step.mergeOptions(step.isWait()));
    }
}
