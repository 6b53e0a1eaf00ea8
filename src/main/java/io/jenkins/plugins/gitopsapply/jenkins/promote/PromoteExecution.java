package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static java.util.stream.Collectors.joining;

import hudson.AbortException;
import hudson.model.Result;
import hudson.model.Run;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsExecution;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStep;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import io.jenkins.plugins.gitopsapply.promote.wait.ChecksWait;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import jenkins.model.CauseOfInterruption;
import org.jenkinsci.plugins.workflow.steps.BodyExecution;
import org.jenkinsci.plugins.workflow.steps.BodyExecutionCallback;
import org.jenkinsci.plugins.workflow.steps.FlowInterruptedException;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jspecify.annotations.Nullable;

/**
 * Runs a promotion in a Pipeline, with its block if it has one. The polls go on while the block runs, so that the deadline
 * still holds. The step never ends before its block has.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Pipeline saves again when the block's end has been handled.
final class PromoteExecution extends GitOpsExecution {
    private static final long serialVersionUID = 1;

    private final CopyOnWriteArrayList<String> repositories = new CopyOnWriteArrayList<>();
    private final boolean hasBlock;

    /** Null until it is started. */
    private @Nullable BodyExecution block;

    private boolean blockCancelled;
    private boolean blockEnded;
    private boolean blockPassed;

    /**
     * The block's error may hold a secret that was bound inside the block, which this step cannot mask. So it is stored
     * encrypted, and goes only where Jenkins would print it: to the console, and not to a report or a pull request.
     */
    private @Nullable Secret blockFailure;

    /** What ends the step once its block has ended. After a restart, the run comes to its end again. */
    private transient @Nullable Runnable afterBlock;

    PromoteExecution(PromoteStep step, StepContext context) {
        super(step, context);
        this.hasBlock = step instanceof PromoteAndCheckStep;
    }

    @Override
    protected Runner runner(GitOpsStep stored, Run<?, ?> build, Supplier<BuildContext> place, RunContext context) {
        return new PromotionRunner((PromoteStep) stored, build, place, context, this::checks, repositories);
    }

    private synchronized Checks checks() {
        if (blockFailure != null) {
            return Checks.FAILED;
        }
        return !hasBlock ? Checks.NONE : blockPassed ? Checks.PASSED : Checks.PENDING;
    }

    @Override
    protected synchronized void onPoll(RunState state) {
        if (!ChecksWait.isRunning(state)) {
            cancelBlock();
        } else if (block == null) {
            block = getContext()
                    .newBodyInvoker()
                    .withCallback(new BlockCallback(this))
                    .start();
        }
    }

    @Override
    protected synchronized void beforeOutcome(RunLog log) {
        if (blockFailure != null) {
            log.print(blockFailure.getPlainText());
        }
    }

    @Override
    public synchronized void stop(Throwable cause) {
        super.stop(cause);
        if (block != null && !blockEnded) {
            blockCancelled = true;
            block.cancel(cause);
        }
    }

    @Override
    protected synchronized void end(Runnable ending) {
        if (block == null || blockEnded) {
            ending.run();
        } else {
            afterBlock = ending;
            cancelBlock();
        }
    }

    private synchronized void cancelBlock() {
        if (block != null && !blockEnded && !blockCancelled) {
            blockCancelled = true;
            block.cancel(new FlowInterruptedException(Result.ABORTED, true, new PromotionEnded()));
        }
    }

    /** @param thrown null if it passed */
    private synchronized void onBlockEnded(@Nullable Throwable thrown) {
        blockEnded = true;
        if (thrown != null && isAbort(thrown)) {
            stop(thrown);
        } else if (!blockCancelled) {
            blockPassed = thrown == null;
            // Without the words before it, an error that is an encrypted value would be decrypted.
            blockFailure = thrown == null ? null : Secret.fromString("The block's error: " + describe(thrown));
            getContext().saveState();
            pollNow();
        }
        Optional.ofNullable(afterBlock).ifPresent(Runnable::run);
    }

    /** A {@code timeout} inside the block, or a failed {@code build} step, is no actual interruption but a failed check. */
    private static boolean isAbort(Throwable thrown) {
        return thrown instanceof FlowInterruptedException interruption
                ? interruption.isActualInterruption()
                        && interruption.getCauses().stream().noneMatch(PromotionEnded.class::isInstance)
                : thrown instanceof InterruptedException;
    }

    private static String describe(Throwable thrown) {
        if (thrown instanceof FlowInterruptedException interruption
                && !interruption.getCauses().isEmpty()) {
            return interruption.getCauses().stream()
                    .map(CauseOfInterruption::getShortDescription)
                    .collect(joining("; "));
        }
        return thrown instanceof AbortException && thrown.getMessage() != null
                ? thrown.getMessage()
                : thrown.toString();
    }

    private static final class BlockCallback extends BodyExecutionCallback {
        private static final long serialVersionUID = 1;

        private final PromoteExecution execution;

        BlockCallback(PromoteExecution execution) {
            this.execution = execution;
        }

        @Override
        public void onSuccess(StepContext context, @Nullable Object result) {
            execution.onBlockEnded(null);
        }

        @Override
        public void onFailure(StepContext context, Throwable thrown) {
            execution.onBlockEnded(thrown);
        }
    }

    /** Builds store it with the block's error. */
    private static final class PromotionEnded extends CauseOfInterruption {
        private static final long serialVersionUID = 1;

        @Override
        public String getShortDescription() {
            return "The promotion has failed, so its checks were stopped.";
        }
    }
}
