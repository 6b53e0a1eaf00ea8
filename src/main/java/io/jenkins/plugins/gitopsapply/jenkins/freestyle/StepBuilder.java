package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.AbortException;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.Launcher;
import hudson.model.AbstractBuild;
import hudson.model.AbstractProject;
import hudson.model.BuildListener;
import hudson.model.Descriptor;
import hudson.tasks.BuildStepDescriptor;
import hudson.tasks.Builder;
import io.jenkins.plugins.gitopsapply.jenkins.Build;
import io.jenkins.plugins.gitopsapply.jenkins.Worker;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.jenkins.steps.Conclusion;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStepDescriptor;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Engine;
import io.jenkins.plugins.gitopsapply.run.Log;
import io.jenkins.plugins.gitopsapply.run.Options;
import java.io.IOException;
import java.util.Optional;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;

/** Runs a Pipeline step's operation to its end in a freestyle build. */
public abstract class StepBuilder extends Builder {
    private final GitOpsStep step;

    StepBuilder(GitOpsStep step) {
        this.step = step;
    }

    public GitOpsStep getStep() {
        return step;
    }

    @Override
    public boolean perform(AbstractBuild<?, ?> run, Launcher launcher, BuildListener listener)
            throws IOException, InterruptedException {
        FilePath workspace = run.getWorkspace();
        if (workspace == null) {
            throw new AbortException("The build's agent is offline.\nBring it back and run again.");
        }
        EnvVars environment = run.getEnvironment(listener);
        environment.overrideAll(run.getBuildVariables());
        GitOpsStep expanded = new Expansion(environment, run.getSensitiveBuildVariables()).of(step);
        String reportId = ReportsAction.of(run).reserve(expanded.title());
        Report report = run(expanded, new Build(run, listener, workspace, environment));
        boolean aborted = Thread.interrupted();
        Optional<String> failure =
                Conclusion.draw(expanded, report, reportId, run, listener).failure();
        if (aborted || report.outcome() == Outcome.ABORTED) {
            throw new InterruptedException();
        }
        if (failure.isPresent()) {
            throw new AbortException(failure.get());
        }
        return true;
    }

    private static Report run(GitOpsStep step, Build build) {
        Options options = step.options();
        try (var log = new Log(text -> Worker.print(build.listener(), text))) {
            try {
                return step.bind(build, new Context(options, Deadline.after(options.timeout()), log))
                        .runToEnd(build);
            } catch (RuntimeException e) {
                return Engine.failed(options.startReport(), e, log).report();
            }
        }
    }

    /** Takes its name, form and help from the step's own descriptor. */
    public abstract static class StepBuilderDescriptor extends BuildStepDescriptor<Builder> {
        private final GitOpsStepDescriptor step;

        /** Takes an instance of its own: Jenkins asks for the name while it is still loading the registered one. */
        StepBuilderDescriptor(GitOpsStepDescriptor step) {
            this.step = step;
        }

        public Descriptor<?> getStepDescriptor() {
            return Jenkins.get().getDescriptorOrDie(step.clazz);
        }

        @Override
        public String getDisplayName() {
            return step.getDisplayName();
        }

        @Override
        public @Nullable String getHelpFile() {
            return getStepDescriptor().getHelpFile();
        }

        @Override
        @SuppressWarnings("rawtypes") // As the overridden method has it.
        public boolean isApplicable(Class<? extends AbstractProject> type) {
            return true;
        }
    }
}
