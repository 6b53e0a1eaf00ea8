package io.jenkins.plugins.gitopsapply.flux.wait;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.flux.bootstrap.GitFiles;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.git.GitClient;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.PollResult;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges whether Flux has taken up this run's commit. What it said before it was asked to look again does not count. */
public final class ReconciliationWait {
    private static final String REQUESTED_AT = "reconcile.fluxcd.io/requestedAt";

    public static final String NOTE =
            "The apply asks Flux to reconcile, by setting " + REQUESTED_AT + " on this and its GitRepository.";

    /** Flux keeps trying after any failure, but these need a person. */
    private static final Set<String> HOPELESS = Set.of("AuthenticationFailed", "BuildFailed");

    /**
     * Every failed clone is a GitOperationFailed, and only these words of go-git and Go's SSH tell a refusal from an
     * outage. Hosts say "not found" of a repository that the login may not see.
     */
    private static final Pattern REFUSED_LOGIN = Pattern.compile(
            "authentication required|authorization failed|repository not found|unable to authenticate|knownhosts: ");

    private final Awaited awaited;
    private final FluxBootstrap request;
    private final Kubernetes kubernetes;
    private final RunContext context;
    private final Map<String, Boolean> descendants;

    public ReconciliationWait(JsonNode pending, FluxBootstrap request, Kubernetes kubernetes, RunContext context) {
        this.awaited = Json.convert(pending, Awaited.class);
        this.request = request;
        this.kubernetes = kubernetes;
        this.context = context;
        this.descendants = new HashMap<>(awaited.descendants());
    }

    /** Asks Flux to look now, and returns the token that it will echo when it has. */
    public static String request(LiveCluster live, String namespace) {
        String token = Instant.now().toString();
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").put(REQUESTED_AT, token);
        Stream.of(FluxResources.SOURCES, FluxResources.KUSTOMIZATIONS)
                .forEach(kind -> live.run(client -> client.patch(kind.in(namespace), namespace, patch)));
        return token;
    }

    /** Whether Flux is Ready at the commit already, or where it follows none of ours, at what it has fetched. */
    public static boolean isCurrent(LiveCluster live, String namespace, Optional<String> commit) {
        JsonNode source = live.get(FluxResources.SOURCES.in(namespace), namespace);
        JsonNode root = live.get(FluxResources.KUSTOMIZATIONS.in(namespace), namespace);
        String fetched = Json.text(source, "/status/artifact/revision");
        return Stream.of(source, root).allMatch(each -> Conditions.holds(each, "Ready") && isObserved(each))
                && fetched.equals(Json.text(root, "/status/lastAppliedRevision"))
                && fetched.endsWith(commit.orElse(""));
    }

    public PollResult look() {
        var progress = new ArrayList<Progress>();
        awaited.controllers().forEach(controller -> progress.add(RolloutWait.of(controller, kubernetes)));
        JsonNode source = get(FluxResources.SOURCES);
        String fetched = Json.text(source, "/status/artifact/revision");
        progress.add(judge("GitRepository", source, fetched, fetched, ""));
        JsonNode root = get(FluxResources.KUSTOMIZATIONS);
        progress.add(judge(
                "Kustomization",
                root,
                Json.text(root, "/status/lastAppliedRevision"),
                Json.text(root, "/status/lastAttemptedRevision"),
                fetched));
        var next = new Awaited(
                awaited.namespace(),
                awaited.token(),
                awaited.branch(),
                awaited.revision(),
                awaited.knownHosts(),
                awaited.controllers(),
                descendants);
        return new PollResult(Json.tree(next), progress);
    }

    private JsonNode get(ApiResource kind) {
        return kubernetes
                .get(kind.in(awaited.namespace()), awaited.namespace())
                .map(JsonNode.class::cast)
                .orElse(MissingNode.getInstance());
    }

    /** @param fetched the source's revision, when the object is the one that applies it */
    private Progress judge(String kind, JsonNode object, String reached, String attempted, String fetched) {
        boolean source = kind.equals("GitRepository");
        JsonNode ready = Conditions.named(object, "Ready");
        String reason = Json.text(ready, "/reason");
        var verdict = new Verdict(kind, source ? "source-controller" : "kustomize-controller");
        if (object.isMissingNode()) {
            return verdict.of(Progress.State.FAILED, "was deleted", List.of());
        }
        if (object.at("/spec/suspend").asBoolean()) {
            return verdict.of(Progress.State.FAILED, "is suspended", List.of("`flux resume` lets it sync again."));
        }
        List<String> words = Json.text(ready, "/message").lines().toList();
        if (!answered(object)) {
            return verdict.of(
                    Progress.State.WAITING,
                    "has not been reconciled since this run asked",
                    Conditions.holds(object, "Ready")
                            ? List.of()
                            : words.stream().map(line -> "Earlier: " + line).toList());
        }
        if (!Conditions.holds(object, "Ready")) {
            boolean refused =
                    reason.equals("GitOperationFailed") && words.stream().anyMatch(REFUSED_LOGIN.asPredicate());
            boolean hopeless = (Conditions.holds(object, "Stalled") || HOPELESS.contains(reason) || refused)
                    && (source || isOurs(attempted, fetched));
            return verdict.of(
                    hopeless ? Progress.State.FAILED : Progress.State.WAITING, "is not Ready: " + reason, words);
        }
        String at = "is Ready at " + Revisions.shortened(reached);
        if (isOurs(reached, source ? reached : fetched)) {
            return verdict.of(Progress.State.READY, at, List.of());
        }
        return verdict.of(
                Progress.State.WAITING,
                at + ", but not yet at " + Revisions.shortened(requireNonNullElse(awaited.revision(), fetched)),
                List.of());
    }

    /** Someone's later request replaces ours, and the answer to theirs will do. */
    private boolean answered(JsonNode object) {
        String handled = Json.text(object, "/status/lastHandledReconcileAt");
        String latest = Json.text(object, Json.pointer("/metadata/annotations", REQUESTED_AT));
        return isObserved(object)
                && (awaited.token().isEmpty()
                        || (!handled.isEmpty()
                                && List.of(awaited.token(), latest).contains(handled)));
    }

    /** After a failure, Flux moves only the condition's generation on. */
    private static boolean isObserved(JsonNode object) {
        long observed = Math.max(
                object.at("/status/observedGeneration").asLong(),
                Conditions.named(object, "Ready").path("observedGeneration").asLong());
        return observed == object.at("/metadata/generation").asLong();
    }

    private boolean isOurs(String revision, String fetched) {
        String ours = awaited.revision();
        if (ours == null || revision.isEmpty()) {
            return !revision.isEmpty() && revision.equals(fetched);
        }
        String commit = revision.substring(revision.lastIndexOf(':') + 1);
        return commit.equals(ours) || descendants.computeIfAbsent(commit, other -> keepsOurs(other, ours));
    }

    private boolean keepsOurs(String commit, String ours) {
        Optional<List<String>> changed = new GitClient(request.remote().pinned(awaited.knownHosts()), context.retry())
                .changedSince(
                        awaited.branch(),
                        commit,
                        ours,
                        GitFiles.paths(request.sync().folder(awaited.namespace())));
        if (changed.filter(paths -> !paths.isEmpty()).isPresent()) {
            throw new Failure(
                    "This run was superseded: Flux is at the later commit " + Revisions.shortened(commit)
                            + ", in which " + String.join(" and ", changed.get()) + " changed again.",
                    "Run again to plan with that change.");
        }
        return changed.isPresent();
    }

    private final class Verdict {
        private final String kind;
        private final String controller;

        Verdict(String kind, String controller) {
            this.kind = kind;
            this.controller = controller;
        }

        Progress of(Progress.State state, String summary, List<String> details) {
            String namespace = awaited.namespace();
            return new Progress(
                    new Subject(kind, namespace, namespace),
                    state,
                    summary,
                    details,
                    "See: kubectl -n " + namespace + " logs deployment/" + controller,
                    awaited.revision());
        }
    }

    /**
     * What a wait needs to know. It is stored, and holds no secret.
     *
     * @param token empty where Flux was up to date, and was not asked to reconcile
     * @param revision null where Flux follows something other than the branch
     * @param descendants whether each commit that Flux has reported comes after ours
     */
    public record Awaited(
            String namespace,
            String token,
            String branch,
            @Nullable String revision,
            String knownHosts,
            List<Subject> controllers,
            Map<String, Boolean> descendants) {}
}
