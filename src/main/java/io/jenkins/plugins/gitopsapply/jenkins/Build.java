package io.jenkins.plugins.gitopsapply.jenkins;

import static java.util.Objects.requireNonNull;

import hudson.EnvVars;
import hudson.FilePath;
import hudson.model.Run;
import hudson.model.TaskListener;
import hudson.remoting.VirtualChannel;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.kube.Machine;
import java.io.IOException;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jspecify.annotations.Nullable;

/**
 * The build that a step runs in.
 *
 * @param workspace null outside a {@code node} block
 */
public record Build(
        Run<?, ?> run, TaskListener listener, @Nullable FilePath workspace, EnvVars environment) {
    public static Build of(StepContext step) throws IOException, InterruptedException {
        return new Build(
                requireNonNull(step.get(Run.class)),
                requireNonNull(step.get(TaskListener.class)),
                step.get(FilePath.class),
                requireNonNull(step.get(EnvVars.class)));
    }

    public CredentialSource credentials() {
        return new CredentialSource.OfRun(run);
    }

    /** Whether the work runs in the controller's JVM, where it may not read local files or start programs. */
    public boolean onController() {
        return workspace == null || !workspace.isRemote();
    }

    /** The path of the current directory on the machine that does the work. */
    public String directory(String argument) {
        if (workspace == null) {
            throw new Failure(
                    "`" + argument + "` needs a workspace, but this step is outside any node.",
                    "Move it into a node block, or pass the text itself.");
        }
        return workspace.getRemote();
    }

    /** What a kubeconfig may use of the machine that does the work: nothing, where that is the controller. */
    public @Nullable Machine machine() {
        return onController() ? null : new Machine(directory("exec"), environment);
    }

    VirtualChannel channel() {
        return workspace == null ? FilePath.localChannel : workspace.getChannel();
    }
}
