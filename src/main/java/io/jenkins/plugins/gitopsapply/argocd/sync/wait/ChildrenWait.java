package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.Sequence;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Waits until every Application below a set or a parent application is Synced and Healthy.
 *
 * @param optional whether it is no failure if the parent is deleted
 * @param revision the commit at which the parent was ready
 * @param refreshed the applications whose status is known to be newer than the parent's
 * @param settled those found ready that have no children of their own, and need no further poll
 * @param ready the parent's condition as it was when it was ready, to be polled again at the end
 */
@JsonTypeName("children")
@Restricted(NoExternalUse.class)
public record ChildrenWait(
        Subject subject,
        ApiRoute route,
        String serverUrl,
        String homeNamespace,
        boolean optional,
        @Nullable String revision,
        Set<String> refreshed,
        Set<String> settled,
        @Nullable WaitCondition ready)
        implements WaitCondition {
    private static final int MOST_NAMED = 10;

    /** Extends a wait for a deploy or a generation. Any other stays as it is. */
    public static WaitCondition following(WaitCondition parent, ServerInfo server) {
        if (parent instanceof DeployWait deploy) {
            boolean optional = deploy.goal().order().has(SyncParameters.Trait.SKIP_IF_DELETED);
            return new Sequence(parent, of(deploy.subject(), deploy.id().route(), server, optional));
        }
        return parent instanceof GenerationWait set
                ? new Sequence(parent, of(set.subject(), set.route(), server, false))
                : parent;
    }

    private static ChildrenWait of(Subject subject, ApiRoute route, ServerInfo server, boolean optional) {
        return new ChildrenWait(
                subject, route, server.pages(), server.namespace(), optional, null, Set.of(), Set.of(), null);
    }

    @Override
    public WaitCondition after(PollResult parent) {
        String commit = parent.progress().get(0).revision();
        return new ChildrenWait(
                subject, route, serverUrl, homeNamespace, optional, commit, refreshed, settled, parent.next());
    }

    @Override
    public List<Subject> subjects() {
        return List.of(subject);
    }

    @Override
    public List<Progress> afterError(Explanation error, Progress.State state) {
        return WaitCondition.super.afterError(error, state).stream()
                .map(progress -> progress.withSync(Change.Status.DONE))
                .toList();
    }

    @Override
    public PollResult poll(PollContext context) {
        ArgoCdClient client = context.client(ArgoCdClient.class);
        JsonNode object = client.findAgain("read " + subject, route);
        if (optional && (object.isMissingNode() || Metadata.terminating(object))) {
            return result(this, Progress.State.READY, SyncEvaluator.SKIPPED, List.of(), "");
        }
        if (object.isMissingNode()) {
            return new PollResult(
                    this, Progress.superseded(subject, "someone has deleted it", "Find out who deleted it.", revision));
        }
        var descendants = new DescendantsPoll(this, client);
        List<Progress> below = descendants.below(subject, object);
        var next = new ChildrenWait(
                subject,
                route,
                serverUrl,
                homeNamespace,
                optional,
                revision,
                descendants.refreshed(),
                descendants.settled(),
                ready);
        List<Progress> unready = below.stream()
                .filter(child -> child.state() != Progress.State.READY)
                .sorted(Comparator.comparing(child -> child.state() != Progress.State.FAILED))
                .toList();
        if (unready.isEmpty()) {
            // A list may lag behind the controller, so only a poll that finds no new child is final.
            return next.refreshed.equals(refreshed)
                    ? next.conclude(below.size(), context)
                    : result(next, Progress.State.WAITING, "is being checked for further children", List.of(), "");
        }
        Progress first = unready.get(0);
        String summary = first.state() == Progress.State.FAILED
                ? "has a child that failed: " + first.explanation().cause()
                : "is waiting for " + unready.size() + " of " + below.size() + " children";
        List<String> details = unready.stream()
                .limit(MOST_NAMED)
                .flatMap(child -> Stream.concat(
                        Stream.of(child.explanation().cause()),
                        child.details().stream().map(line -> "  " + line)))
                .skip(first.state() == Progress.State.FAILED ? 1 : 0)
                .toList();
        return result(next, first.state(), summary, details, first.remedy());
    }

    /** The children may be those of someone else's change, if that came while they were waited for. */
    private PollResult conclude(int children, PollContext context) {
        return Optional.ofNullable(ready)
                .map(parent -> parent.poll(context))
                .filter(result -> !result.ready())
                .map(result -> result.withNext(this))
                .orElseGet(() -> result(
                        this, Progress.State.READY, "and its children (" + children + ") are ready", List.of(), ""));
    }

    private PollResult result(
            ChildrenWait next, Progress.State state, String summary, List<String> details, String remedy) {
        return new PollResult(
                next, new Progress(subject, state, summary, details, remedy, revision).withSync(Change.Status.DONE));
    }
}
