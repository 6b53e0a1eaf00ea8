package io.jenkins.plugins.gitopsapply.argocd.sync;

import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.time.Duration;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Has the controller compare an Application against its sources as they are now. It needs only the permission to read. */
@Restricted(NoExternalUse.class)
public final class ApplicationRefresh {
    /** How long a wait leaves an application that seems stuck before it asks for a refresh. */
    public static final Duration MOST_IDLE_TIME = Duration.ofSeconds(10);

    private static final String NORMAL = "normal";
    private static final String HARD = "hard";
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    /** Makes it unlikely that a second request is lost; see {@link #requestUntilAnswered}. */
    private static final Duration PAUSE_BETWEEN_REFRESHES = Duration.ofMillis(100);

    private ApplicationRefresh() {}

    /** The answer may come from a comparison that was already under way, about an earlier spec or commit. */
    public static ApplicationState once(ApplicationId id, ArgoCdClient client) {
        return requestUntilAnswered(id, NORMAL, client);
    }

    /** Has the manifests rendered anew, for sources whose output can change without a commit. */
    public static void hard(ApplicationId id, ArgoCdClient client) {
        client.context().retry().run(() -> requestUntilAnswered(id, HARD, client));
    }

    /**
     * The controller can lose a request that comes just as it finishes another, and then sleeps for minutes. The request
     * is an annotation, so repeating it changes nothing; only one of the other type triggers the controller.
     */
    private static ApplicationState requestUntilAnswered(ApplicationId id, String kind, ArgoCdClient client) {
        Deadline deadline = client.context().deadline();
        try {
            return request(id, kind, client.within(deadline.atMost(TIMEOUT)));
        } catch (Unanswered e) {
            if (kind.equals(HARD)) {
                request(id, NORMAL, client);
            }
            return request(id, HARD, client);
        }
    }

    private static ApplicationState request(ApplicationId id, String kind, ArgoCdClient client) {
        client.context().log().doing("Argo CD's application controller has not compared " + id.subject() + " yet.");
        try {
            return new ApplicationState(
                    client.getSlowly("refresh " + id.subject(), id.route().with("refresh", kind)));
        } catch (Deadline.TimedOut e) {
            throw new Unanswered(id).causedBy(e);
        }
    }

    /** As {@link #upToDate}, for a plan, which has no next poll to leave a retry to. */
    public static ApplicationState upToDateWithRetries(ApplicationId id, ArgoCdClient client) {
        return client.context().retry().call(() -> upToDate(id, client));
    }

    /** The second comparison starts after the first has ended, and so after this call began. */
    public static ApplicationState upToDate(ApplicationId id, ArgoCdClient client) {
        if (Hydration.isUsedBy(once(id, client).application())) {
            // The hydrator ignores a request while it is running, perhaps on an earlier commit.
            Hydration.awaitEnd(id, client);
            once(id, client);
            return Hydration.awaitCommit(id, client);
        }
        client.context().deadline().sleep(PAUSE_BETWEEN_REFRESHES);
        return once(id, client);
    }

    public static final class Unanswered extends TransientFailure {
        public static final String SUMMARY = "has not been compared by Argo CD's application controller";
        public static final String REMEDY =
                "Check that the controller is running, and that it can reach the repository and the cluster.";

        private static final long serialVersionUID = 1;

        Unanswered(ApplicationId id) {
            super(id.subject() + " " + SUMMARY + ".", REMEDY);
        }
    }
}
