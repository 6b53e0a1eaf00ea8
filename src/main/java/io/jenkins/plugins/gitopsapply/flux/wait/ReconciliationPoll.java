package io.jenkins.plugins.gitopsapply.flux.wait;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.flux.bootstrap.GitFiles;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.GitClient;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One poll of a {@link ReconciliationWait}: reads the GitRepository and the Kustomization, and judges each. */
final class ReconciliationPoll {
    private final ReconciliationWait wait;
    private final PollContext context;
    private final Map<String, RevisionMatch> matches;

    /** The later commits in which this run's files differ again, with those files. */
    private final Map<String, List<String>> replaced = new HashMap<>();

    ReconciliationPoll(ReconciliationWait wait, PollContext context) {
        this.wait = wait;
        this.context = context;
        this.matches = new HashMap<>(wait.matches());
    }

    List<Progress> run() {
        JsonNode source = get(FluxResources.SOURCES);
        JsonNode root = get(FluxResources.KUSTOMIZATIONS);
        String fetched = Json.text(source, "/status/artifact/revision");
        return List.of(
                judge(FluxResources.SOURCE, source, fetched, fetched),
                judge(FluxResources.KUSTOMIZATION, root, Json.text(root, "/status/lastAppliedRevision"), fetched));
    }

    /** What the next poll need not ask Git again. */
    Map<String, RevisionMatch> matches() {
        var known = new HashMap<>(matches);
        known.keySet().removeAll(replaced.keySet());
        return known;
    }

    private JsonNode get(ApiResource kind) {
        return context.client(Kubernetes.class)
                .get(kind.in(wait.namespace()), wait.namespace())
                .map(JsonNode.class::cast)
                .orElse(MissingNode.getInstance());
    }

    private Progress judge(String kind, JsonNode object, String reached, String fetched) {
        if (object.isMissingNode()) {
            return progress(kind, Progress.State.FAILED, "was deleted", List.of());
        }
        if (FluxStatus.isSuspended(object)) {
            return progress(kind, Progress.State.FAILED, "is suspended", List.of("`flux resume` lets it sync again."));
        }
        boolean ready = Conditions.holds(object, "Ready");
        JsonNode condition = Conditions.named(object, "Ready");
        List<String> message = Json.text(condition, "/message").lines().toList();
        if (!answered(object)) {
            return progress(
                    kind,
                    Progress.State.WAITING,
                    "has not been reconciled since this run asked",
                    ready
                            ? List.of()
                            : message.stream().map(line -> "Earlier: " + line).toList());
        }
        if (ready) {
            return judgeRevision(kind, reached, fetched);
        }
        String reason = Json.text(condition, "/reason");
        boolean failed = FluxStatus.needsAPerson(object)
                && (kind.equals(FluxResources.SOURCE)
                        || includesRun(Json.text(object, "/status/lastAttemptedRevision"), fetched));
        return progress(
                kind, failed ? Progress.State.FAILED : Progress.State.WAITING, "is not Ready: " + reason, message);
    }

    private Progress judgeRevision(String kind, String reached, String fetched) {
        String at = "is Ready at " + Revisions.shortened(reached);
        RevisionMatch match = match(reached, fetched);
        if (match.hasChange(() -> !replaced.containsKey(FluxStatus.commit(reached)))) {
            return progress(kind, Progress.State.READY, at, List.of());
        }
        String awaited = Revisions.shortened(requireNonNullElse(wait.revision(), fetched));
        if (match == RevisionMatch.CONTAINS) {
            String files = String.join(" and ", replaced.getOrDefault(FluxStatus.commit(reached), List.of()));
            return Progress.superseded(
                    wait.subject(kind),
                    "it is at the later commit " + Revisions.shortened(reached) + ", in which " + files
                            + " changed again",
                    "Run again to plan with that change.",
                    wait.revision());
        }
        return progress(
                kind,
                Progress.State.WAITING,
                at + (match == RevisionMatch.UNRELATED ? ", which does not contain " : ", but not yet at ") + awaited,
                List.of());
    }

    private boolean answered(JsonNode object) {
        return FluxStatus.isObserved(object) && (wait.token().isEmpty() || FluxStatus.hasHandled(object, wait.token()));
    }

    private boolean includesRun(String revision, String fetched) {
        return match(revision, fetched).hasChange(() -> true);
    }

    private RevisionMatch match(String revision, String fetched) {
        String awaited = wait.revision();
        if (revision.isEmpty()) {
            return RevisionMatch.UNKNOWN;
        }
        if (awaited == null) {
            return revision.equals(fetched) ? RevisionMatch.SAME : RevisionMatch.UNKNOWN;
        }
        return FluxStatus.commit(revision).equals(awaited)
                ? RevisionMatch.SAME
                : matches.computeIfAbsent(FluxStatus.commit(revision), commit -> compare(commit, awaited));
    }

    private RevisionMatch compare(String commit, String awaited) {
        FluxBootstrap request = context.client(FluxBootstrap.class);
        BranchHistory.Relation relation = new GitClient(
                        request.remote().pinned(wait.knownHosts()),
                        context.run().retry())
                .history(wait.branch())
                .compare(commit, awaited, GitFiles.paths(request.sync().folder(wait.namespace())));
        if (!relation.changedPaths().isEmpty()) {
            replaced.put(commit, relation.changedPaths());
        }
        return relation.match();
    }

    private Progress progress(String kind, Progress.State state, String summary, List<String> details) {
        String controller = kind.equals(FluxResources.SOURCE) ? "source-controller" : "kustomize-controller";
        return new Progress(
                wait.subject(kind),
                state,
                summary,
                details,
                "See: kubectl -n " + wait.namespace() + " logs deployment/" + controller,
                wait.revision());
    }
}
