package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeletionWait;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.argocd.FollowedSource;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Waits until one Application, which need not exist yet, is as its {@link WaitGoal} says.
 *
 * @param project null while it has not been found
 * @param optional whether it is skipped if it goes away
 * @param findings what earlier polls have learned
 */
@JsonTypeName("awaited-application")
record AwaitedApplication(
        Subject subject, @Nullable String project, WaitSettings settings, boolean optional, WaitFindings findings)
        implements WaitCondition {
    static AwaitedApplication start(
            Subject subject, @Nullable String project, WaitSettings settings, boolean optional) {
        return new AwaitedApplication(subject, project, settings, optional, WaitFindings.NONE);
    }

    @Override
    public List<Subject> subjects() {
        return List.of(subject);
    }

    @Override
    public PollResult poll(PollContext context) {
        ArgoCdClient client = context.client(ArgoCdClient.class);
        if (settings.goal().state() == AwaitedState.DELETED) {
            return pollDeletion(client);
        }
        JsonNode live = project == null ? find(client) : client.findAgain("read " + subject, id().route());
        if (live.isMissingNode() || Metadata.terminating(live)) {
            return optional
                    ? result(this, Progress.State.READY, "was deleted meanwhile, and is skipped", "")
                    : result(
                            start(subject, null, settings, false),
                            Progress.State.WAITING,
                            live.isMissingNode()
                                    ? "does not exist yet, or is hidden from \"" + settings.user() + "\""
                                    : "is being deleted",
                            "Check its name, what is to create it, and that this credential may get it.");
        }
        // A front end learns the repositories between two polls, and only then binds their credentials.
        return project == null
                ? result(found(live), Progress.State.WAITING, "has appeared, and is being checked", "")
                : new AwaitedApplicationPoll(this, context).run(new ApplicationState(live));
    }

    private PollResult pollDeletion(ArgoCdClient client) {
        JsonNode live = find(client);
        if (live.isMissingNode()) {
            return result(this, Progress.State.READY, "does not exist", "");
        }
        return Metadata.terminating(live)
                ? new DeletionWait(subject, found(live).id().route())
                        .poll(client)
                        .withNext(this)
                : result(
                        this,
                        Progress.State.WAITING,
                        "exists, and is not being deleted",
                        "Check what is to delete it.");
    }

    /** A list tells a missing application from a denied request, whatever its project. */
    private JsonNode find(ArgoCdClient client) {
        ApiRoute route =
                ApiRoute.to("applications").with("name", subject.name()).with("appNamespace", id().namespace());
        return client.getOnce("list applications", route).at("/items/0");
    }

    private AwaitedApplication found(JsonNode live) {
        String named = Json.text(live, "/spec/project");
        return start(subject, named.isEmpty() ? "default" : named, settings, optional);
    }

    AwaitedApplication with(WaitFindings learned) {
        return new AwaitedApplication(subject, project, settings, optional, learned);
    }

    ApplicationId id() {
        return new ApplicationId(
                subject,
                requireNonNullElse(subject.namespace(), settings.homeNamespace()),
                requireNonNullElse(project, ""));
    }

    private PollResult result(AwaitedApplication next, Progress.State state, String summary, String remedy) {
        return new PollResult(next, new Progress(subject, state, summary, List.of(), remedy, null));
    }

    /**
     * What all applications of one wait share.
     *
     * @param pages the address of Argo CD's web interface
     */
    record WaitSettings(String homeNamespace, String pages, String user, WaitGoal goal) {
        /** Takes NAME or NAMESPACE/NAME. */
        Subject subject(String name) {
            return ApplicationFinder.subject(name, homeNamespace);
        }
    }

    /**
     * @param refreshedMillis when a refresh was last asked for, in epoch milliseconds; 0 before the first
     * @param accepted each list of its sources' revisions that is known to have the awaited commit
     * @param reached the sources whose head has been that commit
     * @param behind why the last poll found the commit or an image missing; null if it did not
     */
    record WaitFindings(
            long refreshedMillis,
            Set<List<String>> accepted,
            Set<FollowedSource> reached,
            @Nullable Behind behind) {
        static final WaitFindings NONE = new WaitFindings(0, Set.of(), Set.of(), null);
    }

    /** Kept so that Git is asked once for each refresh, and not in each poll. */
    record Behind(List<String> revisions, Progress progress) {}
}
