package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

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
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a set or a parent application, and then until every Application below it is Synced and Healthy.
 *
 * @param parent null once it is ready
 * @param optional whether it is no failure if the parent is deleted
 * @param revision the commit at which the parent was ready
 * @param refreshed the applications whose status is known to be newer than the parent's
 * @param settled those found ready that have no children of their own, and need no further look
 * @param ready the parent once it is ready, to be looked at again in the end
 */
public record ChildrenWait(
        @Nullable Watch parent,
        Subject subject,
        ApiRoute route,
        String serverUrl,
        String homeNamespace,
        boolean optional,
        @Nullable String revision,
        Set<String> refreshed,
        Set<String> settled,
        @Nullable Watch ready)
        implements Watch {
    private static final int MOST_NAMED = 10;

    /** Extends a wait for a deploy or a generation. Any other stays as it is. */
    public static Watch after(Watch watch, ServerInfo server) {
        if (watch instanceof DeployWait deploy) {
            boolean optional = deploy.goal().order().has(SyncParameters.Trait.SKIP_IF_DELETED);
            return of(watch, deploy.id().subject(), deploy.id().route(), server, optional);
        }
        return watch instanceof GenerationWait set ? of(watch, set.subject(), set.route(), server, false) : watch;
    }

    private static ChildrenWait of(Watch parent, Subject subject, ApiRoute route, ServerInfo server, boolean optional) {
        return new ChildrenWait(
                parent, subject, route, server.pages(), server.namespace(), optional, null, Set.of(), Set.of(), null);
    }

    @Override
    public Seen look(ArgoCdClient client) {
        if (parent == null) {
            return lookBelow(client);
        }
        Seen seen = parent.look(client);
        Progress progress = seen.progress();
        return progress.state() == Progress.State.READY
                ? new ChildrenWait(
                                null,
                                subject,
                                route,
                                serverUrl,
                                homeNamespace,
                                optional,
                                progress.revision(),
                                refreshed,
                                settled,
                                seen.next())
                        .lookBelow(client)
                : new Seen(next(seen.next(), null, refreshed, settled), progress);
    }

    @Override
    public Progress unread(Explanation why, boolean lasting) {
        return parent == null
                ? Watch.super.unread(why, lasting).withSync(Change.Status.DONE)
                : parent.unread(why, lasting);
    }

    @Override
    public List<String> abandon(ArgoCdClient client) {
        return parent == null ? List.of() : parent.abandon(client);
    }

    private Seen lookBelow(ArgoCdClient client) {
        JsonNode object = client.findAgain("read " + subject, route);
        if (optional && (object.isMissingNode() || Metadata.terminating(object))) {
            return seen(this, Progress.State.READY, SyncEvaluator.SKIPPED, List.of(), "");
        }
        if (object.isMissingNode()) {
            return seen(
                    this, Progress.State.FAILED, "was superseded: someone has deleted it", List.of(), "Find out who.");
        }
        var family = new DescendantsPoll(this, client);
        List<Progress> below = family.below(subject, object);
        ChildrenWait next = next(null, revision, family.refreshed(), family.settled());
        List<Progress> unready = below.stream()
                .filter(child -> child.state() != Progress.State.READY)
                .sorted(Comparator.comparing(child -> child.state() != Progress.State.FAILED))
                .toList();
        if (unready.isEmpty()) {
            // A list may lag behind the controller, so only a look that meets no one new is final.
            return next.refreshed.equals(refreshed)
                    ? next.conclude(below.size(), client)
                    : seen(next, Progress.State.WAITING, "is being checked for further children", List.of(), "");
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
        return seen(next, first.state(), summary, details, first.remedy());
    }

    /** The children may be those of another's change, if that came while they were waited for. */
    private Seen conclude(int children, ArgoCdClient client) {
        Optional<Progress> ofParent =
                Optional.ofNullable(ready).map(watch -> watch.look(client).progress());
        return ofParent.filter(progress -> progress.state() != Progress.State.READY)
                .map(progress -> new Seen(this, progress))
                .orElseGet(() -> seen(
                        this, Progress.State.READY, "and its children (" + children + ") are ready", List.of(), ""));
    }

    private ChildrenWait next(@Nullable Watch watch, @Nullable String commit, Set<String> fresh, Set<String> done) {
        return new ChildrenWait(watch, subject, route, serverUrl, homeNamespace, optional, commit, fresh, done, ready);
    }

    private Seen seen(ChildrenWait next, Progress.State state, String summary, List<String> details, String remedy) {
        return new Seen(next, new Progress(subject, state, summary, details, remedy, revision, Change.Status.DONE));
    }
}
