package io.jenkins.plugins.gitopsapply.jenkins.token;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.jenkins.Build;
import io.jenkins.plugins.gitopsapply.jenkins.Errand;
import io.jenkins.plugins.gitopsapply.jenkins.Worker;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Options;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Work on tokens, done where the build's work runs and under one deadline. */
record TokenWork(Build build, Context context) implements AutoCloseable {
    static TokenWork begin(Build build, Duration timeout) {
        var log = build.console();
        return new TokenWork(build, Context.starting(Options.of(Action.APPLY, timeout), log));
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
            } catch (RuntimeException e) {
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
