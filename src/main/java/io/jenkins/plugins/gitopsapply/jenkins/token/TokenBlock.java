package io.jenkins.plugins.gitopsapply.jenkins.token;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import edu.umd.cs.findbugs.annotations.SuppressFBWarnings;
import hudson.AbortException;
import hudson.EnvVars;
import hudson.Util;
import hudson.console.ConsoleLogFilter;
import hudson.model.Computer;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import java.io.IOException;
import java.util.Set;
import org.jenkinsci.plugins.workflow.steps.BodyExecution;
import org.jenkinsci.plugins.workflow.steps.BodyExecutionCallback;
import org.jenkinsci.plugins.workflow.steps.BodyInvoker;
import org.jenkinsci.plugins.workflow.steps.EnvironmentExpander;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jenkinsci.plugins.workflow.steps.StepExecution;
import org.jenkinsci.plugins.workflow.steps.SynchronousResumeNotSupportedException;
import org.jspecify.annotations.Nullable;

/**
 * Issues a token, runs the block, and revokes the token however the block ends.
 *
 * <p>The token lives in memory only, so a restart loses it. The block is then ended as non-resumable, and the token
 * revoked by its id. An abort interrupts the issuing or the block, but never the revoking.
 */
final class TokenBlock extends StepExecution {
    private static final long serialVersionUID = 1;

    private final Lease lease;

    /** Set only while the block runs. */
    private volatile @Nullable BodyExecution body;

    private transient @Nullable Thread issuer;
    private transient volatile @Nullable Throwable stopped;

    TokenBlock(Lease lease, StepContext context) {
        super(context);
        this.lease = lease;
    }

    @Override
    public boolean start() {
        Computer.threadPoolForRemoting.execute(this::open);
        return false;
    }

    private void open() {
        try {
            Token token = issue();
            synchronized (this) {
                if (stopped == null) {
                    body = startBody(token);
                    return;
                }
            }
            close(null, stopped);
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            if (stopped == null && e instanceof Failure) {
                // Only after an ordinary failure has the issuing cleaned up for itself.
                getContext().onFailure(new AbortException(e.getMessage()));
            } else {
                close(null, requireNonNullElse(stopped, e));
            }
        }
    }

    private Token issue() throws IOException, InterruptedException {
        synchronized (this) {
            issuer = Thread.currentThread();
        }
        try {
            return lease.issue(BuildContext.of(getContext()), () -> stopped != null);
        } finally {
            synchronized (this) {
                issuer = null;
                Thread.interrupted();
            }
        }
    }

    private BodyExecution startBody(Token token) throws IOException, InterruptedException {
        StepContext context = getContext();
        return context.newBodyInvoker()
                .withContext(EnvironmentExpander.merge(
                        context.get(EnvironmentExpander.class),
                        new Variable(lease.step().getVariable(), token.secret())))
                .withContext(BodyInvoker.mergeConsoleLogFilters(context.get(ConsoleLogFilter.class), new TokenMask()))
                .withCallback(new Ending(this))
                .start();
    }

    @Override
    public synchronized void stop(Throwable cause) {
        stopped = cause;
        BodyExecution running = body;
        if (running != null) {
            running.cancel(cause);
        } else if (issuer != null) {
            issuer.interrupt();
        }
    }

    @Override
    public void onResume() {
        var cause = new SynchronousResumeNotSupportedException(getContext());
        BodyExecution running = body;
        if (running == null) {
            close(null, cause);
        } else {
            running.cancel(cause);
        }
    }

    @Override
    public boolean blocksRestart() {
        return body == null;
    }

    private synchronized void close(@Nullable Object result, @Nullable Throwable cause) {
        body = null;
        Computer.threadPoolForRemoting.execute(() -> {
            Throwable outcome = revoke(cause);
            if (outcome == null) {
                getContext().onSuccess(result);
            } else {
                getContext().onFailure(outcome);
            }
        });
    }

    /** Gives what the step fails with, if anything. The block's own failure comes first. */
    private @Nullable Throwable revoke(@Nullable Throwable cause) {
        try {
            TaskListener listener = requireNonNull(getContext().get(TaskListener.class));
            try {
                lease.revoke(listener, ArgumentNames.PIPELINE, () -> BuildContext.of(getContext()));
            } catch (Failure e) {
                if (cause == null) {
                    return new AbortException(e.getMessage());
                }
                listener.error(e.getMessage());
            }
            return cause == null ? stopped : cause;
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            return requireNonNullElse(cause, e);
        }
    }

    private static final class Ending extends BodyExecutionCallback {
        private static final long serialVersionUID = 1;

        private final TokenBlock block;

        Ending(TokenBlock block) {
            this.block = block;
        }

        @Override
        public void onSuccess(StepContext context, @Nullable Object result) {
            block.close(result, null);
        }

        @Override
        public void onFailure(StepContext context, Throwable cause) {
            block.close(null, cause);
        }
    }

    private static final class Variable extends EnvironmentExpander {
        private static final long serialVersionUID = 1;

        private final String name;

        @SuppressFBWarnings(value = "SE_TRANSIENT_FIELD_NOT_RESTORED", justification = "It must not reach the disk.")
        private final transient @Nullable String token;

        Variable(String name, String token) {
            this.name = name;
            this.token = token;
        }

        /** Without the token it unsets the variable, so that no outer one with more permissions shows through. */
        @Override
        public void expand(EnvVars environment) {
            environment.override(name, Util.fixNull(token));
        }

        @Override
        public Set<String> getSensitiveVariables() {
            return Set.of(name);
        }
    }
}
