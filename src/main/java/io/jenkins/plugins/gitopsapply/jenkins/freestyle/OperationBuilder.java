package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.AbortException;
import io.jenkins.plugins.gitopsapply.jenkins.Build;
import io.jenkins.plugins.gitopsapply.jenkins.Worker;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.jenkins.steps.Conclusion;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStep;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Engine;
import io.jenkins.plugins.gitopsapply.run.Options;
import java.io.IOException;
import java.util.Optional;

/** Runs a step's operation to its end, and archives its report. */
public abstract class OperationBuilder extends StepBuilder<GitOpsStep> {
    OperationBuilder(GitOpsStep step) {
        super(step);
    }

    @Override
    void run(GitOpsStep step, Build build) throws IOException, InterruptedException {
        Options options = step.options();
        String reportId = ReportsAction.of(build.run()).reserve(step.title());
        Report report = report(step, options, build);
        boolean aborted = Thread.interrupted();
        Optional<String> failure = Conclusion.draw(step, report, reportId, build.run(), build.listener())
                .failure();
        if (aborted || report.outcome() == Outcome.ABORTED) {
            throw new InterruptedException();
        }
        if (failure.isPresent()) {
            throw new AbortException(failure.get());
        }
    }

    private static Report report(GitOpsStep step, Options options, Build build) {
        try (var log = Worker.console(build.listener())) {
            try {
                return step.bind(build, Context.starting(options, log)).runToEnd(build);
            } catch (RuntimeException e) {
                return Engine.failed(options.startReport(), e, log).report();
            }
        }
    }
}
