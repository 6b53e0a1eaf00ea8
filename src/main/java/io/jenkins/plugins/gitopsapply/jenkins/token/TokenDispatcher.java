package io.jenkins.plugins.gitopsapply.jenkins.token;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.jenkins.AgentDispatcher;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.AgentTask;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Work on tokens, done where the build's work runs and under one deadline. */
record TokenDispatcher(BuildContext build, RunContext context) implements AutoCloseable {
    static TokenDispatcher begin(BuildContext build, Duration timeout) {
        return begin(build, timeout, Deadline.after(timeout));
    }

    /** For work of which a part of the timeout is already spent. */
    static TokenDispatcher begin(BuildContext build, Duration timeout, Deadline deadline) {
        return new TokenDispatcher(
                build, new RunContext(RunOptions.of(RunAction.APPLY, timeout), deadline, build.console()));
    }

    /** It checks a flag too, since a credential's provider or store may swallow the interrupt. */
    static void checkNotAborted(BooleanSupplier aborted) {
        if (aborted.getAsBoolean() || Thread.currentThread().isInterrupted()) {
            throw new Deadline.Aborted();
        }
    }

    Token obtain(TokenSource source) {
        return Token.parse(send(remote -> source.token(remote).secret())).orElseThrow();
    }

    void run(TokenTask task) {
        send(remote -> {
            task.run(remote);
            return "";
        });
    }

    private String send(AgentTask<String> task) {
        // The agent has the console now, with reminders of its own.
        context.log().close();
        Answer answer = AgentDispatcher.run(build, context, Answer.class, remote -> {
            try {
                return new Answer(task.run(remote), null);
            } catch (RuntimeException | Error e) {
                return new Answer("", Explanation.of(e).map(remote.log()::shown));
            }
        });
        if (answer.failure() != null) {
            throw new Failure(answer.failure());
        }
        return answer.value();
    }

    @Override
    public void close() {
        context.log().close();
    }

    interface TokenSource extends Serializable {
        Token token(RunContext context);
    }

    interface TokenTask extends Serializable {
        void run(RunContext context);
    }

    record Answer(String value, @Nullable Explanation failure) {}
}
