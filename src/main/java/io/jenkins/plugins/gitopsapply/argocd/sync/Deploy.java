package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import java.util.List;
import java.util.UUID;

/**
 * Brings one Application to this spec at this commit.
 *
 * @param run marks our sync, so that it is recognised even if the answer to starting it was lost
 * @param revisions the commit of each source; none until they are known
 * @param head the newer commits that the sources were last seen at, if they have moved on
 * @param stirred when the controller was last given something to do, in epoch milliseconds
 */
public record Deploy(
        ApplicationId id,
        String page,
        Goal goal,
        String run,
        Phase phase,
        List<String> revisions,
        List<String> head,
        long stirred)
        implements Watch {
    public static Deploy start(ApplicationId id, String page, Goal goal, List<String> revisions) {
        return new Deploy(
                id,
                page,
                goal,
                UUID.randomUUID().toString(),
                Phase.RESOLVE,
                revisions,
                List.of(),
                System.currentTimeMillis());
    }

    @Override
    public Seen look(Client client) {
        DeployLook.Taken taken = new DeployLook(this, client).take();
        return new Seen(taken.deploy(), taken.progress());
    }

    @Override
    public List<String> abandon(Client client) {
        return goal.order().has(SyncOrder.Trait.TERMINATE) ? Termination.ofOwn(this, client) : List.of();
    }

    ApplicationState read(Client client) {
        return new ApplicationState(client.findAgain("read " + id.subject(), id.route()));
    }

    /** The deploy that takes this one back. */
    Deploy undoing(Release earlier, JsonNode live) {
        SpecPrint restored = SpecPrint.of(
                earlier.restoredIn(live), goal.spec().secretPaths(), goal.spec().ignore());
        SyncOrder order = SyncOrder.PLAIN.with(SyncOrder.Trait.DISPLACE_AUTO_SYNC, true);
        return start(
                id,
                page,
                new Goal(restored, goal.sync(), goal.prune(), goal.health(), false, order),
                earlier.revisions());
    }

    Deploy at(Phase next, List<String> commits) {
        return new Deploy(id, page, goal, run, next, commits, head, System.currentTimeMillis());
    }

    Deploy withHead(List<String> commits) {
        return new Deploy(id, page, goal, run, phase, revisions, commits, stirred);
    }

    /**
     * @param health whether to go on, after any sync, until it is Synced and Healthy
     * @param pinned whether the planned commits were approved, so that no others will do
     */
    public record Goal(SpecPrint spec, boolean sync, boolean prune, boolean health, boolean pinned, SyncOrder order) {}

    public enum Phase {
        /** Learn which commits are meant. */
        RESOLVE,
        /** Start our sync when no other is running. */
        SYNC,
        /** Judge what comes of it. */
        FOLLOW
    }
}
