package io.jenkins.plugins.gitopsapply.jenkins.token;

import hudson.model.Run;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.token.Series;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenClient;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenOwner;
import io.jenkins.plugins.gitopsapply.jenkins.AgentDispatcher;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.console.BuildConsole;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The token of one block or freestyle build. It can be stored, since it has only the prefix of the token's id.
 * Pipeline can only store a record that is public.
 */
@Restricted(NoExternalUse.class)
public record Lease(WithTokenStep step, Series series) implements Serializable {
    static Lease of(WithTokenStep step, Run<?, ?> run) {
        return new Lease(step, Series.start("jenkins-" + run.getExternalizableId()));
    }

    Token issue(BuildContext build, BooleanSupplier aborted) {
        TokenOwner owner = step.owner();
        Duration lifetime = step.lifetime();
        Series ids = series;
        try (var work = TokenDispatcher.begin(step.place(build), step.timeout())) {
            ArgoCdConnection connection = step.connectionToIssue(work.build());
            TokenDispatcher.checkNotAborted(aborted);
            Token token = work.obtain(
                    remote -> TokenClient.connect(connection, owner, remote).issue(ids, lifetime));
            OpenLeases.get().add(this, build.run(), token);
            return token;
        }
    }

    /** Retries for up to a minute while the server or the agent is unavailable. */
    void revoke(TaskListener listener, ArgumentNames arguments, BuildSource source) {
        Deadline deadline = Deadline.after(TokenClient.REVOCATION);
        try (RunLog log = BuildConsole.of(listener).openLog(arguments, List.of())) {
            new Retry(deadline, log::status).run(() -> tryToRevoke(source, deadline));
            OpenLeases.get().remove(series);
        } catch (RuntimeException | Error e) {
            throw new Failure(
                            "The token " + series.prefix() + "… of " + step.owner()
                                    + " was not revoked, and works until it expires.",
                            List.of(Explanation.of(e).line()),
                            (OpenLeases.covers(step) ? "The controller tries again when this build has ended. " : "")
                                    + "To revoke it now, delete it in Argo CD.")
                    .causedBy(e);
        }
    }

    private void tryToRevoke(BuildSource source, Deadline deadline) {
        TokenOwner owner = step.owner();
        Series ids = series;
        try (var work = TokenDispatcher.begin(step.place(source.build()), TokenClient.REVOCATION, deadline)) {
            ArgoCdConnection connection = step.connectionToRevoke(work.build());
            work.run(remote -> TokenClient.reconnect(connection, owner, remote).revoke(ids::has));
        } catch (IOException e) {
            throw AgentDispatcher.lost(e);
        } catch (InterruptedException e) {
            throw Deadline.Aborted.keepingInterrupt();
        }
    }

    /** Gives the build as it is now: an agent that comes back has a new channel. */
    interface BuildSource {
        BuildContext build() throws IOException, InterruptedException;
    }
}
