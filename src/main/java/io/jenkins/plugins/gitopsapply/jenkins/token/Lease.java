package io.jenkins.plugins.gitopsapply.jenkins.token;

import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.token.Holder;
import io.jenkins.plugins.gitopsapply.argocd.token.Series;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.argocd.token.Tokens;
import io.jenkins.plugins.gitopsapply.jenkins.Build;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * The loan of a token to a block or a freestyle build. It can be stored: it finds the token by its id's beginning.
 * Pipeline can only store a record that is public.
 */
public record Lease(WithTokenStep step, Series series) implements Serializable {
    /** An aborted build should not be held up for as long as a step may take. */
    private static final Duration REVOCATION = Duration.ofMinutes(1);

    static Lease of(WithTokenStep step, Run<?, ?> run) {
        return new Lease(step, Series.start("jenkins-" + run.getExternalizableId()));
    }

    Token issue(Build build) {
        Holder holder = step.holder();
        Duration lifetime = step.lifetime();
        Connection connection = step.connection(build);
        Series ids = series;
        try (var work = TokenWork.begin(build, step.limit())) {
            return work.obtain(
                    remote -> Tokens.connect(connection, holder, remote).issue(ids, lifetime));
        }
    }

    void revoke(Build build) {
        Holder holder = step.holder();
        Series ids = series;
        try (var work = TokenWork.begin(build, REVOCATION)) {
            Connection connection = step.connection(build);
            work.run(remote -> Tokens.connect(connection, holder, remote).revoke(ids::has));
        } catch (Failure e) {
            throw unrevoked(e.explanation());
        }
    }

    Failure unrevoked(Explanation why) {
        return new Failure(
                "The token " + series.prefix() + "… of " + step.holder()
                        + " was not revoked, and works until it expires.",
                List.of(why.cause()),
                "To end it sooner, delete it in Argo CD.");
    }
}
