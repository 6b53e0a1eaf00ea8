package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.AbortException;
import hudson.FilePath;
import hudson.model.AbstractBuild;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.AgentDispatcher;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportArchive;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.StepOutcome;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunDriver;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.io.IOException;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Runs a step's operation to its end, and archives its report. */
@Restricted(NoExternalUse.class)
public abstract class OperationBuilder extends StepBuilder<GitOpsStep> {
    OperationBuilder(GitOpsStep step) {
        super(step);
    }

    @Override
    ArgumentNames labels() {
        return getStep().argumentNames(super.labels());
    }

    @Override
    void run(GitOpsStep step, BuildContext build) throws IOException, InterruptedException {
        String reportId;
        Report report;
        try (RunLog log = build.console()) {
            RunContext context = RunContext.starting(step.options(log.secrets()), log);
            reportId = step.reserveReport(build.run(), context.options());
            String id = reportId;
            report = RunDriver.run(
                    step.runner(build.run(), () -> withCurrentChannel(build), context),
                    context,
                    planned -> ReportArchive.keepUntilPublished(planned, id, build.run(), build.listener()));
        }
        boolean aborted = Thread.interrupted();
        Optional<String> failure = StepOutcome.publish(step, report, reportId, build.run(), build.listener())
                .failure();
        if (aborted || report.outcome() == Outcome.ABORTED) {
            throw new InterruptedException();
        }
        if (failure.isPresent()) {
            throw new AbortException(failure.get());
        }
    }

    /** A workspace is tied to one connection, and an agent that comes back has a new one. */
    private static BuildContext withCurrentChannel(BuildContext build) {
        var run = (AbstractBuild<?, ?>) build.run();
        if (run.getBuiltOn() == null) {
            throw new Failure(
                    "The build's agent has been removed.", "Run again. What is already done is not repeated.");
        }
        FilePath workspace = run.getWorkspace();
        if (workspace == null) {
            throw AgentDispatcher.lost(new IOException("it is offline"));
        }
        return new BuildContext(
                run,
                build.listener(),
                workspace,
                build.environment(),
                build.secrets(),
                build.arguments(),
                build.controllerOnly());
    }
}
