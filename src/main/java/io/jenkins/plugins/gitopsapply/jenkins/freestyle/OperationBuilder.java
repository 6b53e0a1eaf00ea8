package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.AbortException;
import io.jenkins.plugins.gitopsapply.jenkins.Build;
import io.jenkins.plugins.gitopsapply.jenkins.steps.Conclusion;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStep;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Engine;
import io.jenkins.plugins.gitopsapply.run.Log;
import java.io.IOException;
import java.util.Optional;

/** Runs a step's operation to its end, and archives its report. */
public abstract class OperationBuilder extends StepBuilder<GitOpsStep> {
    OperationBuilder(GitOpsStep step) {
        super(step);
    }

    @Override
    void run(GitOpsStep step, Build build) throws IOException, InterruptedException {
        String reportId;
        Report report;
        try (Log log = build.console()) {
            Context context = Context.starting(step.options(log.secrets()), log);
            reportId = step.reserveReport(build.run(), context.options());
            report = report(step, build, context);
        }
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

    private static Report report(GitOpsStep step, Build build, Context context) {
        try {
            return step.bind(build, context).runToEnd(build);
        } catch (RuntimeException | Error e) {
            return Engine.failed(context.options().startReport(), e, context.log())
                    .report();
        }
    }
}
