package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.HistoryEntry;
import io.jenkins.plugins.gitopsapply.argocd.sync.RenderedManifests;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecFingerprint;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncTermination;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Brings one Application to this spec at this commit.
 *
 * @param run marks this run's sync, so that it is recognised even if the answer to starting it was lost
 * @param revisions the commit of each source; none until they are known
 * @param head the newer commits that the sources were last seen at, if they have moved on
 * @param lastRequestMillis when the controller was last given something to do, in epoch milliseconds
 * @param listedUnder the repository by which it is listed with others; null where it must be read by itself
 */
@JsonTypeName("deploy")
@Restricted(NoExternalUse.class)
public record DeployWait(
        ApplicationId id,
        String page,
        Goal goal,
        String run,
        Phase phase,
        List<String> revisions,
        List<String> head,
        @JsonProperty("stirred") long lastRequestMillis,
        @Nullable String listedUnder)
        implements ArgoCdCondition {
    public static DeployWait start(ApplicationId id, String page, Goal goal, List<String> revisions) {
        return new DeployWait(
                id,
                page,
                goal,
                UUID.randomUUID().toString(),
                Phase.RESOLVE,
                revisions,
                List.of(),
                System.currentTimeMillis(),
                null);
    }

    @Override
    public Subject subject() {
        return id.subject();
    }

    @Override
    public PollResult poll(ArgoCdClient client) {
        return new DeployPoll(this, client).run(Optional.empty());
    }

    @Override
    public PollResult poll(PollContext context) {
        Optional<ApplicationState> listed = Optional.ofNullable(listedUnder)
                .filter(repository -> syncStarted())
                .flatMap(repository -> context.clients(ListedApplications.class).stream()
                        .findFirst()
                        .flatMap(lists -> lists.find(id, repository)));
        return new DeployPoll(this, context.client(ArgoCdClient.class)).run(listed);
    }

    /** It asks for no refresh, since a controller that does not answer may be what the time went on. */
    @Override
    public PollResult pollLast(PollContext context) {
        ApplicationState state = read(context.client(ArgoCdClient.class));
        goal.spec().learnSecrets(state.application(), context.run().secrets());
        var evaluator = new SyncEvaluator(this);
        return new PollResult(
                this,
                phase == Phase.FOLLOW
                        ? evaluator.of(state)
                        : evaluator.superseded(state).orElseGet(() -> evaluator.unstarted(state)));
    }

    @Override
    public List<String> cancel(PollContext context) {
        return cancel(context.client(ArgoCdClient.class));
    }

    List<String> cancel(ArgoCdClient client) {
        return goal.order().has(SyncParameters.Trait.TERMINATE) ? SyncTermination.ofOwn(this, client) : List.of();
    }

    public ApplicationState read(ArgoCdClient client) {
        return new ApplicationState(client.findAgain("read " + id.subject(), id.route()));
    }

    /** The deploy that takes this one back. */
    DeployWait undoing(HistoryEntry earlier, JsonNode live) {
        SpecFingerprint restored = SpecFingerprint.of(
                earlier.restoredIn(live), goal.spec().secretPaths(), goal.spec().ignore());
        SyncParameters order = goal.order().forRollback();
        return start(
                id,
                page,
                new Goal(restored, goal.sync(), goal.prune(), goal.health(), false, order),
                earlier.revisions());
    }

    /** The same deploy, of these commits. */
    public DeployWait of(List<String> commits) {
        return at(phase, commits);
    }

    /** The same deploy, of nothing but what was previewed. */
    public DeployWait of(Approved content) {
        var bound = new Goal(
                goal.spec(),
                goal.sync(),
                goal.prune(),
                goal.health(),
                goal.pinned(),
                goal.order(),
                goal.images(),
                content);
        return new DeployWait(id, page, bound, run, phase, revisions, head, lastRequestMillis, listedUnder);
    }

    /** The same deploy, of this application's spec. */
    public DeployWait ofSpecIn(JsonNode application) {
        SpecFingerprint spec = SpecFingerprint.of(
                application, goal.spec().secretPaths(), goal.spec().ignore());
        var changed = new Goal(
                spec,
                goal.sync(),
                goal.prune(),
                goal.health(),
                goal.pinned(),
                goal.order(),
                goal.images(),
                goal.approved());
        return new DeployWait(id, page, changed, run, phase, revisions, head, lastRequestMillis, listedUnder);
    }

    boolean syncStarted() {
        return goal.sync() && phase == Phase.FOLLOW;
    }

    @Override
    public List<Progress> afterError(Explanation error, Progress.State state) {
        return ArgoCdCondition.super.afterError(error, state).stream()
                .map(progress -> progress.withSync(syncStarted() ? Change.Status.DONE : Change.Status.UNKNOWN))
                .toList();
    }

    DeployWait at(Phase next, List<String> commits) {
        return new DeployWait(id, page, goal, run, next, commits, head, System.currentTimeMillis(), listedUnder);
    }

    DeployWait withHead(List<String> commits) {
        return new DeployWait(id, page, goal, run, phase, revisions, commits, lastRequestMillis, listedUnder);
    }

    DeployWait listedUnder(@Nullable String repository) {
        return new DeployWait(id, page, goal, run, phase, revisions, head, lastRequestMillis, repository);
    }

    /**
     * @param health whether to go on, after any sync, until it is Synced and Healthy
     * @param pinned whether the planned commits were approved, so that no others will do
     * @param images Kustomize overrides, each of which some resource must use
     * @param approved what the sync must deploy, where that is not known by its commit
     */
    public record Goal(
            SpecFingerprint spec,
            boolean sync,
            boolean prune,
            boolean health,
            boolean pinned,
            SyncParameters order,
            List<String> images,
            @Nullable Approved approved) {
        public Goal {
            // A stored wait may lack the key.
            images = List.copyOf(requireNonNullElse(images, List.of()));
        }

        public Goal(
                SpecFingerprint spec,
                boolean sync,
                boolean prune,
                boolean health,
                boolean pinned,
                SyncParameters order) {
            this(spec, sync, prune, health, pinned, order, List.of(), null);
        }

        public Goal using(List<String> overrides) {
            return new Goal(spec, sync, prune, health, pinned, order, overrides, approved);
        }
    }

    /**
     * What was previewed of a source whose commit the plan could not name.
     *
     * @param position of that source, counted from zero
     * @param revision the name by which it was rendered
     * @param fingerprint of the {@link RenderedManifests}
     */
    public record Approved(int position, String revision, String fingerprint) {}

    public enum Phase {
        /** Learn which commits are meant. */
        RESOLVE,
        /** Start the sync when no other is running. */
        SYNC,
        /** Judge what comes of it. */
        FOLLOW
    }

    /**
     * Judges an application that no deploy of this run follows, by a status that is as fresh as it can be made.
     *
     * @param synced whether it was synced to these commits by hand, so that it need not have an automated sync
     */
    public static Progress evaluate(
            ApplicationId id, String page, ApplicationState state, List<String> revisions, boolean synced) {
        var goal = new Goal(
                SpecFingerprint.of(state.application(), Set.of(), List.of()),
                synced,
                false,
                true,
                false,
                SyncParameters.PLAIN);
        return new SyncEvaluator(start(id, page, goal, revisions)).of(state);
    }

    /** For an application that was synced by hand to commits that its sources have left. It is OutOfSync, and only its health counts. */
    public static Progress evaluateBehindItsBranch(
            ApplicationId id, String page, ApplicationState state, List<String> deployed) {
        var parameters = new SyncParameters(String.join(",", deployed), List.of(), List.of(), Set.of());
        var goal = new Goal(
                SpecFingerprint.of(state.application(), Set.of(), List.of()), false, false, true, false, parameters);
        return new SyncEvaluator(start(id, page, goal, deployed)).behindItsBranch(state);
    }
}
