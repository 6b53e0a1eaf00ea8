package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/** One poll of all the descendants that {@link ChildrenWait} waits for. A child that is being pruned is not one of them. */
final class DescendantsPoll {
    private final ChildrenWait condition;
    private final ArgoCdClient client;
    private final Set<Subject> visited = ConcurrentHashMap.newKeySet();
    private final Set<String> refreshed = new ConcurrentSkipListSet<>();
    private final Set<String> settled = new ConcurrentSkipListSet<>();

    DescendantsPoll(ChildrenWait condition, ArgoCdClient client) {
        this.condition = condition;
        this.client = client;
        visited.add(condition.subject());
        refreshed.addAll(condition.refreshed());
        settled.addAll(condition.settled());
    }

    Set<String> refreshed() {
        return Set.copyOf(refreshed);
    }

    Set<String> settled() {
        return Set.copyOf(settled);
    }

    List<Progress> below(Subject subject, JsonNode object) {
        var set = new ApplicationSetState(object);
        List<Subject> children = subject.kind().equals(ArgoCdCrds.APPLICATION_SET)
                ? set.children(client).stream()
                        .map(child -> subject(ArgoCdCrds.APPLICATION, child.path("metadata")))
                        .toList()
                : managed(object);
        return Parallel.map(
                        children.stream().filter(visited::add).toList(),
                        child -> child.kind().equals(ArgoCdCrds.APPLICATION_SET)
                                ? set(child)
                                : application(child, set.rolling()))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private List<Subject> managed(JsonNode application) {
        return new ApplicationState(application)
                .managedApplicationsAndSets()
                .map(resource -> subject(Json.text(resource, "/kind"), resource))
                .toList();
    }

    private Subject subject(String kind, JsonNode named) {
        String namespace = Json.text(named, "/namespace");
        return new Subject(
                kind, Json.text(named, "/name"), namespace.equals(condition.homeNamespace()) ? null : namespace);
    }

    private List<Progress> set(Subject subject) {
        JsonNode set = read(subject, ApplicationSetState.route(subject.name(), namespace(subject)));
        var state = new ApplicationSetState(set);
        if (!state.generated() || !state.error().isEmpty()) {
            return List.of(progress(
                    subject,
                    Progress.State.WAITING,
                    "has not generated its applications" + (state.error().isEmpty() ? " yet" : ": " + state.error()),
                    "Check its status, and that this credential may read it."));
        }
        return below(subject, set);
    }

    private List<Progress> application(Subject subject, boolean rolling) {
        if (settled.contains(subject.qualifiedName())) {
            return List.of(progress(subject, Progress.State.READY, "is Synced and Healthy", ""));
        }
        JsonNode live = read(subject, new ApplicationId(subject, namespace(subject), "").route());
        if (live.isMissingNode()) {
            return List.of(progress(
                    subject,
                    Progress.State.WAITING,
                    "does not exist, or is hidden",
                    "Check that it belongs to this Argo CD, and that this credential may read it."));
        }
        if (Metadata.terminating(live)) {
            return List.of();
        }
        var id = new ApplicationId(subject, namespace(subject), Json.text(live, "/spec/project"));
        Redaction.of(live.path("spec"), client.context().secrets(), Set.of());
        ApplicationState state = fresh(id, new ApplicationState(live));
        Progress own = judge(id, state, rolling);
        if (own.state() != Progress.State.READY) {
            return List.of(own);
        }
        if (managed(state.application()).isEmpty()) {
            settled.add(subject.qualifiedName());
        }
        return Stream.concat(Stream.of(own), below(subject, state.application()).stream())
                .toList();
    }

    private ApplicationState fresh(ApplicationId id, ApplicationState read) {
        if (refreshed.add(id.subject().qualifiedName()) || !read.errors().isEmpty()) {
            return ApplicationRefresh.upToDate(id, client);
        }
        return read.current() || read.operation().busy() ? read : ApplicationRefresh.once(id, client);
    }

    private Progress judge(ApplicationId id, ApplicationState state, boolean rolling) {
        boolean idle = state.current()
                && state.errors().isEmpty()
                && !state.operation().busy();
        if (idle && !state.synced() && !state.automated()) {
            return rolling
                    ? progress(
                            id.subject(),
                            Progress.State.WAITING,
                            "is waiting for its step of the rolling sync",
                            "Check the set's steps, and that progressive syncs are enabled.")
                    : progress(
                            id.subject(),
                            Progress.State.FAILED,
                            "is " + state.sync() + ", and has no automated sync that would change that",
                            "Give it syncPolicy.automated, or sync it in a step of its own.");
        }
        return DeployWait.evaluate(id, id.page(condition.serverUrl()), state, state.revisions(), false);
    }

    /** Without its project in the query, Argo CD says 403 of a missing application. */
    private JsonNode read(Subject subject, ApiRoute route) {
        try {
            return client.findOnce("read " + subject, route);
        } catch (ApiError e) {
            if (e.denied()) {
                return MissingNode.getInstance();
            }
            throw e;
        }
    }

    private String namespace(Subject subject) {
        return requireNonNullElse(subject.namespace(), condition.homeNamespace());
    }

    private static Progress progress(Subject subject, Progress.State state, String summary, String remedy) {
        return new Progress(subject, state, summary, List.of(), remedy, null);
    }
}
