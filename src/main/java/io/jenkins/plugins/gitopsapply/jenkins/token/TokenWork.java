package io.jenkins.plugins.gitopsapply.jenkins.token;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.jenkins.Build;
import io.jenkins.plugins.gitopsapply.jenkins.Errand;
import io.jenkins.plugins.gitopsapply.jenkins.Worker;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Options;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Work on tokens, done where the build's work runs and under one deadline. */
record TokenWork(Build build, Context context) implements AutoCloseable {
    static TokenWork begin(Build build, Duration timeout) {
        return begin(build, timeout, Deadline.after(timeout));
    }

    /** For work of which a part of the timeout is already spent. */
    static TokenWork begin(Build build, Duration timeout, Deadline deadline) {
        return new TokenWork(build, new Context(Options.of(Action.APPLY, timeout), deadline, build.console()));
    }

    /** An abort is also asked for by name, since a credential's provider or store may swallow the interrupt. */
    static void checkNotAborted(BooleanSupplier aborted) {
        if (aborted.getAsBoolean() || Thread.currentThread().isInterrupted()) {
            throw new Deadline.Aborted();
        }
    }

    Token obtain(Source source) {
        return Token.parse(send(remote -> source.token(remote).secret())).orElseThrow();
    }

    void run(Task task) {
        send(remote -> {
            task.run(remote);
            return "";
        });
    }

    private String send(Errand errand) {
        // The agent has the console now, with reminders of its own.
        context.log().close();
        Answer answer = Worker.run(build, context, Answer.class, remote -> {
            try {
                return new Answer(errand.run(remote).toString(), null);
            } catch (RuntimeException | Error e) {
                return new Answer(
                        "", Explanation.of(e).map(remote.secrets()::mask).map(TextReport::printable));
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

    interface Source extends Serializable {
        Token token(Context context);
    }

    interface Task extends Serializable {
        void run(Context context);
    }

    record Answer(String value, @Nullable Explanation failure) {}
}
