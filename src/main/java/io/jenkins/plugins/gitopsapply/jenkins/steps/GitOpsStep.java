package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import hudson.AbortException;
import hudson.Util;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.AgentRunner;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.io.Serializable;
import java.util.function.Supplier;
import org.jenkinsci.plugins.workflow.steps.Step;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jenkinsci.plugins.workflow.steps.StepExecution;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;

/** What all steps that run an operation have in common. A step holds only ids of credentials, so it can be stored. */
@Restricted(NoExternalUse.class)
public abstract class GitOpsStep extends Step implements Serializable {
    private static final long serialVersionUID = 1;

    private String action = RunAction.APPLY.word();
    private String timeout = RunOptions.DEFAULT_TIMEOUT;
    private @Nullable String expectPlan;
    private @Nullable String label;
    private boolean failOnError = true;
    private String onDrift = OnDrift.IGNORE.word();

    /** Binds credentials and builds the request. It runs on the controller, for each phase and poll. */
    protected abstract Operation operation(BuildContext build);

    protected RunAction action() {
        return RunAction.parse(action);
    }

    /** These spellings, with any argument that this step has under another name than the engine's. */
    public ArgumentNames argumentNames(ArgumentNames usual) {
        return usual;
    }

    /** The build as this step's work must use it. */
    BuildContext place(BuildContext build) {
        return build;
    }

    /** @param build is called again for each phase and poll */
    public Runner runner(Run<?, ?> run, Supplier<BuildContext> build, RunContext context) {
        return new AgentRunner(run, () -> place(build.get()), this::operation);
    }

    /** Also refuses an invalid value of any argument of this class. */
    public final RunOptions options() {
        return options(new Secrets());
    }

    /** With these masked in the label, which names the report's page and folder too. */
    public final RunOptions options(Secrets secrets) {
        OnDrift.parse(onDrift);
        return new RunOptions(
                action(),
                Durations.require(argument("timeout"), timeout),
                expectPlan,
                label == null ? null : secrets.mask(label));
    }

    /** Lists a run among its build's others, and returns the id of its report. */
    public final String reserveReport(Run<?, ?> build, RunOptions options) {
        String title = requireNonNullElse(options.label(), getDescriptor().getFunctionName() + " " + action().word());
        return ReportsAction.of(build).reserve(title, options.startReport());
    }

    @Override
    public StepExecution start(StepContext context) throws AbortException {
        try {
            return execution(context);
        } catch (Failure e) {
            throw new AbortException(e.getMessage());
        }
    }

    protected GitOpsExecution execution(StepContext context) {
        return new GitOpsExecution(this, context);
    }

    public String getAction() {
        return action;
    }

    @DataBoundSetter
    public void setAction(String action) {
        this.action = action;
    }

    public String getTimeout() {
        return timeout;
    }

    @DataBoundSetter
    public void setTimeout(String timeout) {
        this.timeout = timeout;
    }

    public @Nullable String getExpectPlan() {
        return expectPlan;
    }

    @DataBoundSetter
    public void setExpectPlan(@Nullable String expectPlan) {
        this.expectPlan = Util.fixEmptyAndTrim(expectPlan);
    }

    public @Nullable String getLabel() {
        return label;
    }

    @DataBoundSetter
    public void setLabel(@Nullable String label) {
        this.label = Util.fixEmptyAndTrim(label);
    }

    public String getOnDrift() {
        return onDrift;
    }

    @DataBoundSetter
    public void setOnDrift(String onDrift) {
        this.onDrift = onDrift;
    }

    public boolean isFailOnError() {
        return failOnError;
    }

    @DataBoundSetter
    public void setFailOnError(boolean failOnError) {
        this.failOnError = failOnError;
    }
}
