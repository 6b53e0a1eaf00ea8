package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.InstalledObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.ListedObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.kustomize.ParentOverlay;
import io.jenkins.plugins.gitopsapply.flux.render.Components;
import io.jenkins.plugins.gitopsapply.flux.render.FluxRelease;
import io.jenkins.plugins.gitopsapply.flux.render.FluxVersion;
import io.jenkins.plugins.gitopsapply.flux.wait.ReconciliationWait;
import io.jenkins.plugins.gitopsapply.flux.wait.RolloutWait;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.net.BackgroundTask;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Plans a bootstrap: the first one, a repeat, a repair or an upgrade. */
@Restricted(NoExternalUse.class)
public record InstallPlanner(FluxBootstrap request, LiveCluster live, RunContext context) {
    /** The release and the cluster are read while Git is, since each mostly waits for its server or for cold code. */
    public PreparedPlan plan() {
        Deadline deadline = context.deadline();
        try (var rendering =
                        new BackgroundTask<>(deadline, "Flux's manifests were still being rendered", this::render);
                var parsing = new BackgroundTask<>(
                        deadline, "Flux's manifests were still being parsed", () -> parse(rendering.result()))) {
            live.connect();
            var secrets = new ClusterSecrets(request, live);
            try (var listing = new BackgroundTask<>(
                    deadline,
                    "Flux's objects were still being read",
                    () -> new ListedObjects(
                            new InstalledObjects(live, request.installation().namespace())))) {
                return plan(secrets, rendering, parsing, listing);
            }
        }
    }

    private List<Document> parse(Rendered release) {
        String folder = request.sync().folder(request.installation().namespace());
        return DocumentParser.parse(InputText.of(folder + "/" + GitFiles.COMPONENTS, release.components()));
    }

    private Rendered render() {
        FluxRelease release = request.release().load(request.installation(), context);
        return new Rendered(release.version(), Components.render(release, request.installation()));
    }

    private PreparedPlan plan(
            ClusterSecrets secrets,
            BackgroundTask<Rendered> rendering,
            BackgroundTask<List<Document>> parsing,
            BackgroundTask<ListedObjects> listing) {
        String namespace = request.installation().namespace();
        String sync = request.sync()
                .render(
                        namespace,
                        request.pull().address(request.remote()),
                        request.commits().branch(),
                        request.pull().gitHubApp() != null);

        GitRemote remote = secrets.pinned(request.remote());
        var commit = new BootstrapCommit(
                request,
                remote,
                (branch, followed) -> new GitFiles(branch, request.sync().folder(namespace))
                        .install(
                                rendering.result().components(),
                                sync,
                                request.sync().kustomization()),
                context);
        Rendered release = rendering.result();
        List<ObjectNode> own = commit.files().build(release.components(), parsing::result, context.log()::warn);
        ParentOverlay.Overlaid overlaid = commit.files().overlay(own, root(own, FluxResources.KUSTOMIZATION));
        List<ObjectNode> objects = overlaid.objects();
        ObjectNode source = root(objects, FluxResources.SOURCE);
        ObjectNode root = root(objects, FluxResources.KUSTOMIZATION);

        var guards = new BootstrapGuards(request.options().adopt());
        Supplier<List<SyncSource>> readSources =
                () -> SyncSource.live(new InstalledObjects(live, namespace), namespace);
        List<SyncSource> found = readSources.get();
        SyncSource wanted = SyncSource.of(source, root);
        BootstrapPhase sameSource = guards.requireSameSource(found, wanted, readSources);
        if (found.stream().noneMatch(SyncSource::isKnown)) {
            guards.requireNoSecondFlux(SyncSource.bootstrapped(live), wanted);
        }
        commit.followed().lostEdits(objects, context.secrets()).ifPresent(guards::refuse);
        ListedObjects listed = listing.result();
        var ownNamespace = new Subject(FluxResources.NAMESPACE, namespace, null);
        JsonNode liveNamespace = listed.get(ownNamespace);
        guards.requireNotTerminating(ownNamespace, liveNamespace);
        if (request.release().version() == null) {
            guards.requireNoDowngrade(liveNamespace, release.version());
        }
        BootstrapPhase git = commit.phase(
                BootstrapPhase.Stage.PUSH,
                commit.followed().summary(release.version()) + " in ./"
                        + request.sync().path(),
                guards);
        Supplier<Optional<String>> revision = () -> follows(source) ? Optional.of(commit.revision()) : Optional.empty();
        boolean appliedByFlux = !overlaid.unsupported().isEmpty()
                && !git.changed()
                && ReconciliationWait.isCurrent(listed, namespace, revision.get());
        BootstrapPhase cluster = BootstrapPhase.all(List.of(
                new DriftDetector(
                                live,
                                listed,
                                guards,
                                objects,
                                release.components() + sync,
                                appliedByFlux ? overlaid.unsupported() : List.of())
                        .plan(),
                secrets.plan(remote, guards)));

        boolean changesSource =
                found.stream().anyMatch(each -> !each.differences(wanted).isEmpty());
        BootstrapPhase pruning = changesSource || commit.followed().differ()
                ? prune(new FluxPruning(request, live, guards, objects, root), commit.followed(), changesSource)
                : BootstrapPhase.NOTHING;

        if (commit.forReview()) {
            return forReview(
                    commit, git, own, cluster, pruning, guards, remote.trust().knownHosts());
        }
        BootstrapPhase all = BootstrapPhase.all(List.of(sameSource, git, cluster, pruning));
        boolean requestsReconcile = all.changed()
                || (request.options().waits() && !ReconciliationWait.isCurrent(listed, namespace, revision.get()));
        return prepare(
                own,
                requestsReconcile
                        ? all.withNote(
                                FluxResources.subject(FluxResources.KUSTOMIZATION, root), ReconciliationWait.NOTE)
                        : all,
                guards,
                () -> reconcile(
                        remote, objects, requestsReconcile, revision.get().orElse(null)));
    }

    private PreparedPlan forReview(
            BootstrapCommit commit,
            BootstrapPhase git,
            List<ObjectNode> objects,
            BootstrapPhase cluster,
            BootstrapPhase pruning,
            BootstrapGuards guards,
            String knownHosts) {
        Optional<Change> afterMerge = commit.request()
                .filter(BootstrapRequest::waitsForMerge)
                .map(any -> MergedBootstrap.planned(
                        request.installation().namespace(),
                        BootstrapPhase.all(List.of(cluster, pruning)).changes()));
        BootstrapPhase later = afterMerge
                .map(change -> new BootstrapPhase(List.of(change), List.of(), List.of()))
                .orElseGet(() -> pruning.postponed("Flux deletes it once the change is merged."));
        PreparedPlan prepared = prepare(objects, BootstrapPhase.all(List.of(git, later)), guards, Optional::empty);
        return commit.request()
                .map(each -> each.addTo(
                        prepared, afterMerge.map(change -> MergedBootstrap.of(change, prepared.plan(), knownHosts))))
                .orElse(prepared);
    }

    private PreparedPlan prepare(
            List<ObjectNode> objects,
            BootstrapPhase all,
            BootstrapGuards guards,
            Supplier<Optional<WaitCondition>> pending) {
        return new PreparedPlan(
                Plan.of(request.target(live), goal(objects), all.changes()),
                guards.refusal(),
                all.guardedWrites(),
                pending);
    }

    private BootstrapPhase prune(FluxPruning pruning, GitFiles files, boolean changesSource) {
        if (changesSource && request.options().adopt()) {
            context.log()
                    .warn(
                            "Flux will delete everything that it has applied and that is missing from the new source. Of those objects, the plan lists only Flux's own.");
        }
        List<ObjectNode> earlier = List.of();
        try {
            earlier = files.buildStored();
        } catch (Failure e) {
            context.log()
                    .warn(
                            "Flux's folder cannot be built as it is now in Git. Of the objects that the commit removes, the plan lists only Flux's own. The error:  "
                                    + e.explanation().cause());
        }
        return pruning.plan(earlier, !changesSource && !earlier.isEmpty());
    }

    private ObjectNode root(List<ObjectNode> objects, String kind) {
        String namespace = request.installation().namespace();
        var subject = new Subject(kind, namespace, namespace);
        return objects.stream()
                .filter(object -> FluxResources.subject(Json.text(object, "/kind"), object)
                        .equals(subject))
                .findFirst()
                .orElseThrow(() -> Failure.invalid(
                        "The kustomization removes or renames " + subject + ".", "Keep that object, with its name."));
    }

    private List<String> goal(List<ObjectNode> objects) {
        return objects.stream()
                .map(object -> Redaction.fingerprint(object, context.secrets().indirectLeaves(object)))
                .toList();
    }

    /** A patch may point Flux at a tag, a version range or a mirror, and then it will not report this run's commit. */
    private boolean follows(JsonNode source) {
        return source.at("/spec/ref")
                        .equals(Json.object().put("branch", request.commits().branch()))
                && SyncSource.sameRepository(
                        Json.text(source, "/spec/url"),
                        request.pull().address(request.remote()).toString());
    }

    private Optional<WaitCondition> reconcile(
            GitRemote remote, List<ObjectNode> objects, boolean requestsReconcile, @Nullable String revision) {
        String namespace = request.installation().namespace();
        var conditions = new ArrayList<WaitCondition>();
        objects.stream()
                .filter(object -> Json.text(object, "/kind").equals(FluxResources.DEPLOYMENT))
                .forEach(object ->
                        conditions.add(new RolloutWait(FluxResources.subject(FluxResources.DEPLOYMENT, object))));
        conditions.add(new ReconciliationWait(
                namespace,
                requestsReconcile ? ReconciliationWait.request(live, namespace) : "",
                request.commits().branch(),
                revision,
                remote.trust().knownHosts(),
                Map.of()));
        return request.options().waits() ? AllOf.of(conditions) : Optional.empty();
    }

    private record Rendered(FluxVersion version, String components) {}
}
