package io.jenkins.plugins.gitopsapply.argocd.sync;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Ends a running sync. Argo CD can only end "the current one", so callers look first at whose that is. */
final class Termination {
    private static final Duration PAUSE = Duration.ofMillis(100);

    private Termination() {}

    /** Ends the sync that a deploy started, if that still runs, and says so. */
    static List<String> ofOwn(Deploy deploy, Client client) {
        String sync = "The sync of " + deploy.id().subject();
        try {
            for (SyncOperation operation = deploy.read(client).operation();
                    operation.busy() && operation.startedBy(deploy.run());
                    operation = deploy.read(client).operation()) {
                if (request(deploy.id(), client)) {
                    return List.of(sync + " was terminated.");
                }
                client.context().deadline().sleep(PAUSE);
            }
            return List.of();
        } catch (Deadline.TimedOut e) {
            return List.of(sync + " could not be terminated in time, and may still be running.");
        } catch (Failure e) {
            return List.of(sync + " may still be running. " + e.explanation().cause());
        }
    }

    /** Returns false if there was nothing to end: the operation is over, or the controller has yet to take it up. */
    static boolean request(ApplicationId id, Client client) {
        try {
            client.delete("terminate the sync of " + id.subject(), id.route().below("operation"));
            return true;
        } catch (ApiError e) {
            if (e.words().toLowerCase(Locale.ROOT).contains("no operation is in progress")) {
                return false;
            }
            throw e;
        }
    }
}
