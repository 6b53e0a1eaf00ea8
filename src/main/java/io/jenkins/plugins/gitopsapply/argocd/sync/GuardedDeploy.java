package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.Context;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A deploy that turns into a {@link Rollback} if it fails. It is given up while a third of the timeout is left, so that
 * one deadline covers both.
 *
 * @param release the number of the history entry to go back to; the entry itself may hold secrets
 */
public record GuardedDeploy(Deploy deploy, long release) implements Watch {
    private static final int RESERVED_PART = 3;

    /** What a failed deploy of this application would go back to. */
    public static Optional<Release> fallback(JsonNode live, JsonNode desired) {
        // With a shorter history, our own sync would push the earlier one out.
        boolean kept = desired.at("/spec/revisionHistoryLimit").asLong(2) >= 2;
        return Release.history(live).stream().findFirst().filter(newest -> kept);
    }

    /** A plan's note on that. */
    public static String describe(Optional<Release> fallback) {
        return fallback.map(release -> "If it fails, it is rolled back to " + release + ".")
                .orElse("If it fails, it cannot be rolled back: Argo CD keeps no earlier release of it.");
    }

    @Override
    public Seen look(Client client) {
        Context context = client.context();
        Duration reserve = context.options().timeout().dividedBy(RESERVED_PART);
        Duration left = context.deadline().remaining().minus(reserve);
        if (left.isNegative()) {
            return giveUp(client, context.options().timeout().minus(reserve));
        }
        try {
            return judge(new DeployLook(deploy, client.within(left)).take(), client);
        } catch (Deadline.TimedOut e) {
            return giveUp(client, context.options().timeout().minus(reserve));
        }
    }

    private Seen judge(DeployLook.Taken taken, Client client) {
        var next = new GuardedDeploy(taken.deploy(), release);
        return taken.progress().state() == Progress.State.FAILED && !Verdict.isSuperseded(taken.progress())
                ? next.rollBack(taken.progress(), deploy.read(client), client)
                : new Seen(next, taken.progress());
    }

    /** It asks for no refresh, since a controller that does not answer may be what the time went on. */
    private Seen giveUp(Client client, Duration allowed) {
        ApplicationState state = deploy.read(client);
        deploy.goal().spec().learnSecrets(state.application(), client.context().secrets());
        var verdict = new Verdict(deploy);
        Progress last = deploy.phase() == Deploy.Phase.FOLLOW
                ? verdict.of(state)
                : verdict.superseded(state).orElseGet(() -> verdict.unstarted(state));
        if (last.state() == Progress.State.WAITING) {
            last = verdict.failed(
                    "was not ready after " + Durations.format(allowed) + ": it " + last.summary(),
                    last.details(),
                    last.remedy());
        }
        return judge(new DeployLook.Taken(deploy, last), client);
    }

    private Seen rollBack(Progress failure, ApplicationState state, Client client) {
        Optional<Release> earlier = Release.numbered(release, state.application());
        if (earlier.isEmpty()) {
            return new Seen(
                    this,
                    failure.withDetail("It was not rolled back: its history no longer holds the earlier release."));
        }
        if (earlier.get().is(state.sources(), deploy.revisions())) {
            return new Seen(
                    this,
                    failure.withDetail(
                            "It was not rolled back: this source and commit were deployed before this run."));
        }
        var rollback = new Rollback(
                deploy,
                failure.map(client.context().secrets()::mask),
                release,
                deploy.undoing(earlier.get(), state.application()));
        return new Seen(rollback, rollback.starting(earlier.get()));
    }

    @Override
    public List<String> abandon(Client client) {
        return deploy.abandon(client);
    }

    @Override
    public boolean mustBeSeenThrough() {
        return true;
    }
}
