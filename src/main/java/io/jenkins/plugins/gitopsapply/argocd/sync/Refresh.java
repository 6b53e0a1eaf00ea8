package io.jenkins.plugins.gitopsapply.argocd.sync;

import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;

/** Has the controller compare an Application against its sources as they are now. It needs only the right to read. */
final class Refresh {
    private Refresh() {}

    /** The answer may come from a comparison that was already under way, about an earlier spec or commit. */
    static ApplicationState once(ApplicationId id, Client client) {
        client.context().log().doing("Argo CD's application controller has not compared " + id.subject() + " yet.");
        try {
            return new ApplicationState(
                    client.getSlowly("refresh " + id.subject(), id.route().with("refresh", "normal")));
        } catch (Deadline.TimedOut e) {
            throw new Unanswered(id);
        }
    }

    /** The second comparison starts after the first has ended, and so after this call began. */
    static ApplicationState surely(ApplicationId id, Client client) {
        once(id, client);
        return once(id, client);
    }

    static final class Unanswered extends TransientFailure {
        static final String SUMMARY = "has not been compared by Argo CD's application controller";
        static final String REMEDY =
                "Check that the controller is running, and that it can reach the repository and the cluster.";

        private static final long serialVersionUID = 1;

        Unanswered(ApplicationId id) {
            super(id.subject() + " " + SUMMARY + ".", REMEDY);
        }
    }
}
