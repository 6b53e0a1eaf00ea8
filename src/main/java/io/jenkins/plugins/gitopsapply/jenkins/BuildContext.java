package io.jenkins.plugins.gitopsapply.jenkins;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;

import hudson.AbortException;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.model.AbstractBuild;
import hudson.model.Run;
import hudson.model.TaskListener;
import hudson.remoting.VirtualChannel;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.console.BuildConsole;
import io.jenkins.plugins.gitopsapply.kube.LocalAccess;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.io.IOException;
import java.util.List;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The build that a step runs in.
 *
 * @param workspace null outside a {@code node} block
 * @param secrets the values that the build treats as secret
 * @param arguments how its messages name the step's arguments
 * @param controllerOnly whether the work stays on the controller even where there is an agent
 */
@Restricted(NoExternalUse.class)
public record BuildContext(
        Run<?, ?> run,
        TaskListener listener,
        @Nullable FilePath workspace,
        EnvVars environment,
        List<String> secrets,
        ArgumentNames arguments,
        boolean controllerOnly) {
    public BuildContext {
        secrets = List.copyOf(secrets);
    }

    public static BuildContext of(StepContext step) throws IOException, InterruptedException {
        return new BuildContext(
                requireNonNull(step.get(Run.class)),
                requireNonNull(step.get(TaskListener.class)),
                step.get(FilePath.class),
                requireNonNull(step.get(EnvVars.class)),
                BuildSecrets.of(step),
                ArgumentNames.PIPELINE,
                false);
    }

    public static BuildContext of(AbstractBuild<?, ?> run, TaskListener listener, ArgumentNames arguments)
            throws IOException, InterruptedException {
        FilePath workspace = run.getWorkspace();
        if (workspace == null) {
            throw new AbortException("The build's agent is offline.\nReconnect it and run again.");
        }
        EnvVars environment = run.getEnvironment(listener);
        environment.overrideAll(run.getBuildVariables());
        return new BuildContext(
                run, listener, workspace, environment, BuildSecrets.of(run, environment), arguments, false);
    }

    /** The same build and workspace, for work whose credentials must not reach the agent. */
    public BuildContext withoutAgent() {
        return new BuildContext(run, listener, workspace, environment, secrets, arguments, true);
    }

    public RunLog console() {
        return BuildConsole.of(listener).openLog(arguments, secrets);
    }

    /** The exception that ends a step with this failure's message. */
    public AbortException failed(Failure failure) {
        try (RunLog log = console()) {
            return new AbortException(log.shown(failure.explanation().text()));
        }
    }

    /** Ends a freestyle build after a failure, which an abort may have caused. */
    public AbortException failedUnlessAborted(Failure failure) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return failed(failure);
    }

    public CredentialSource credentials() {
        return new CredentialSource.OfRun(run);
    }

    /** Whether the work runs in the controller's JVM, where it may not read local files or start programs. */
    public boolean onController() {
        return controllerOnly || workspace == null || !workspace.isRemote();
    }

    /** The path of the current directory on the machine that does the work. */
    public String directory(String argumentName) {
        if (workspace == null) {
            throw Failure.invalid(
                    argument(argumentName) + " needs a workspace, but this step is not inside a `node` block.",
                    "Move the step into a `node` block, or pass the manifests as " + argument("yaml") + ".");
        }
        return workspace.getRemote();
    }

    /** What a kubeconfig may use of the machine that does the work: nothing, where that is the controller. */
    public @Nullable LocalAccess localAccess() {
        return onController() ? null : new LocalAccess(requireNonNull(workspace).getRemote(), environment);
    }

    VirtualChannel channel() {
        return controllerOnly || workspace == null ? FilePath.localChannel : workspace.getChannel();
    }
}
