package io.jenkins.plugins.gitopsapply.argocd.sync;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeployWait;
import io.jenkins.plugins.gitopsapply.net.BackgroundTask;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Ends a running sync. Argo CD can only end "the current one", so callers first check who started that. */
@Restricted(NoExternalUse.class)
public final class SyncTermination {
    private static final Duration PAUSE = Duration.ofMillis(100);

    /** After one conflict with its controller, Argo CD 3.1 spends a second on a request that can no longer succeed. */
    private static final Duration TIMEOUT = Duration.ofMillis(400);

    private SyncTermination() {}

    /** Ends the sync that a deploy started, if that still runs, and says so. */
    public static List<String> ofOwn(DeployWait deploy, ArgoCdClient client) {
        String sync = "The sync of " + deploy.id().subject();
        try {
            return client.context().retry().call(() -> end(deploy, client))
                    ? List.of(sync + " was terminated.")
                    : List.of();
        } catch (Deadline.TimedOut e) {
            return List.of(sync + " could not be terminated in time, and may still be running.");
        } catch (Failure e) {
            return List.of(sync + " may still be running. " + e.explanation().cause());
        }
    }

    private static boolean end(DeployWait deploy, ArgoCdClient client) {
        Deadline deadline = client.context().deadline();
        var requests = new ArrayList<BackgroundTask<Boolean>>();
        try {
            for (OperationState operation = deploy.read(client).operation();
                    operation.startedBy(deploy.run());
                    operation = deploy.read(client).operation()) {
                if (operation.terminated() || !operation.busy()) {
                    return operation.terminated();
                }
                var request =
                        new BackgroundTask<>(deadline, "it was not terminated", () -> request(deploy.id(), client));
                requests.add(request);
                if (request.resultWithin(TIMEOUT).orElse(false) && !runsAgain(deploy, client)) {
                    return true;
                }
                deadline.sleep(PAUSE);
            }
            return false;
        } finally {
            requests.forEach(BackgroundTask::close);
        }
    }

    /** The controller can overwrite an accepted request with the status that it was about to write. */
    private static boolean runsAgain(DeployWait deploy, ArgoCdClient client) {
        try {
            ArgoCdClient brief = client.within(client.context().deadline().atMost(TIMEOUT));
            brief.context().deadline().sleep(PAUSE.multipliedBy(2));
            OperationState operation = deploy.read(brief).operation();
            return operation.startedBy(deploy.run()) && operation.busy() && !operation.terminated();
        } catch (Failure e) {
            return false;
        }
    }

    /** Returns false if there was nothing to end: the operation is over, or the controller has not started it yet. */
    public static boolean request(ApplicationId id, ArgoCdClient client) {
        try {
            client.delete("terminate the sync of " + id.subject(), id.route().below("operation"));
            return true;
        } catch (ApiError e) {
            if (e.serverMessage().toLowerCase(Locale.ROOT).contains("no operation is in progress")) {
                return false;
            }
            throw e;
        }
    }
}
