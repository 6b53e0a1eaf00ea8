package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.InstalledObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.render.Components;
import io.jenkins.plugins.gitopsapply.flux.render.FluxRelease;
import io.jenkins.plugins.gitopsapply.flux.render.FluxVersion;
import io.jenkins.plugins.gitopsapply.flux.wait.ReconciliationWait;
import io.jenkins.plugins.gitopsapply.flux.wait.RolloutWait;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.net.BackgroundTask;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.run.AllOf;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.WaitCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans a bootstrap: the first one, a repeat, a repair or an upgrade. */
public record InstallPlanner(FluxBootstrap request, LiveCluster live, RunContext context) {
    public PreparedPlan propose() {
        try (var rendering =
                new BackgroundTask<>(context.deadline(), "Flux's manifests were still being rendered", this::render)) {
            live.greet();
            return propose(rendering);
        }
    }

    private Rendered render() {
        FluxRelease release = request.release().load(request.installation(), context);
        return new Rendered(release.version(), Components.render(release, request.installation()));
    }

    private PreparedPlan propose(BackgroundTask<Rendered> rendering) {
        String namespace = request.installation().namespace();
        String sync = request.sync()
                .render(
                        namespace,
                        request.pull().address(request.remote()),
                        request.commits().branch(),
                        request.pull().gitHubApp() != null);

        var secrets = new ClusterSecrets(request, live);
        GitRemote remote = secrets.pinned(request.remote());
        var publication = new BootstrapCommit(
                remote,
                request.commits(),
                (branch, followed) -> new GitFiles(branch, request.sync().folder(namespace))
                        .install(
                                rendering.result().components(),
                                sync,
                                request.sync().kustomization()),
                context);
        Rendered release = rendering.result();
        List<ObjectNode> own = publication.files().build(context.log()::warn);
        List<ObjectNode> objects = publication.files().overlay(own, root(own, FluxResources.KUSTOMIZATION));
        ObjectNode source = root(objects, FluxResources.SOURCE);
        ObjectNode root = root(objects, FluxResources.KUSTOMIZATION);

        var guards = new BootstrapGuards(request.choices().adopt());
        Supplier<List<SyncSource>> origins = () -> SyncSource.live(new InstalledObjects(live, namespace), namespace);
        List<SyncSource> found = origins.get();
        SyncSource wanted = SyncSource.of(source, root);
        BootstrapPhase origin = guards.requireSameOrigin(found, wanted, origins);
        if (found.stream().noneMatch(SyncSource::isKnown)) {
            guards.requireNoSecondFlux(SyncSource.bootstrapped(live), wanted);
        }
        publication.followed().lostEdits(objects, context.secrets()).ifPresent(guards::refuse);
        JsonNode liveNamespace = live.get(FluxResources.NAMESPACES, namespace);
        guards.requireStaying(new Subject("Namespace", namespace, null), liveNamespace);
        if (request.release().version() == null) {
            guards.requireNoDowngrade(liveNamespace, release.version());
        }
        BootstrapPhase git = publication.step(
                BootstrapPhase.Stage.PUSH,
                "Set up Flux " + release.version() + " in ./" + request.sync().path());
        BootstrapPhase cluster = BootstrapPhase.all(List.of(
                new DriftDetector(live, guards, objects, release.components() + sync).plan(),
                secrets.plan(remote, guards)));

        boolean moves =
                found.stream().anyMatch(each -> !each.differences(wanted).isEmpty());
        BootstrapPhase pruning = moves || publication.followed().differ()
                ? prune(new FluxPruning(request, live, guards, objects, root), publication.followed(), moves)
                : BootstrapPhase.NOTHING;

        if (publication.forReview()) {
            BootstrapPhase all =
                    BootstrapPhase.all(List.of(git, pruning.postponed("Flux deletes it once the change is merged.")));
            return proposal(own, all, guards, Optional::empty);
        }
        BootstrapPhase all = BootstrapPhase.all(List.of(origin, git, cluster, pruning));
        Supplier<Optional<String>> revision =
                () -> follows(source) ? Optional.of(publication.revision()) : Optional.empty();
        boolean asks = all.changed()
                || (request.choices().waits() && !ReconciliationWait.isCurrent(live, namespace, revision.get()));
        return proposal(
                own,
                asks
                        ? all.withNote(
                                FluxResources.subject(FluxResources.KUSTOMIZATION, root), ReconciliationWait.NOTE)
                        : all,
                guards,
                () -> reconcile(remote, objects, asks, revision.get().orElse(null)));
    }

    private PreparedPlan proposal(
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

    private BootstrapPhase prune(FluxPruning pruning, GitFiles files, boolean moves) {
        if (moves && request.choices().adopt()) {
            context.log()
                    .warn(
                            "Flux will delete whatever it has applied that the new place lacks. The plan lists only Flux's own objects among those.");
        }
        List<ObjectNode> earlier = List.of();
        try {
            earlier = files.buildStored();
        } catch (Failure e) {
            context.log()
                    .warn(
                            "Flux's folder cannot be built as it is now, so the plan lists only Flux's own objects among those that leave it: "
                                    + e.explanation().cause());
        }
        return pruning.plan(earlier, !moves && !earlier.isEmpty());
    }

    private ObjectNode root(List<ObjectNode> objects, String kind) {
        String namespace = request.installation().namespace();
        var subject = new Subject(kind, namespace, namespace);
        return objects.stream()
                .filter(object -> FluxResources.subject(Json.text(object, "/kind"), object)
                        .equals(subject))
                .findFirst()
                .orElseThrow(() ->
                        new Failure("The kustomization removes or renames " + subject + ".", "Leave that object in."));
    }

    private List<String> goal(List<ObjectNode> objects) {
        return objects.stream()
                .map(object -> Redaction.fingerprint(object, context.secrets().indirectLeaves(object)))
                .toList();
    }

    /** A patch may point Flux at a tag, a version range or a mirror, and then it will not report our commit. */
    private boolean follows(JsonNode source) {
        return source.at("/spec/ref")
                        .equals(Json.object().put("branch", request.commits().branch()))
                && SyncSource.sameRepository(
                        Json.text(source, "/spec/url"),
                        request.pull().address(request.remote()).toString());
    }

    private Optional<WaitCondition> reconcile(
            GitRemote remote, List<ObjectNode> objects, boolean asks, @Nullable String revision) {
        String namespace = request.installation().namespace();
        var conditions = new ArrayList<WaitCondition>();
        objects.stream()
                .filter(object -> Json.text(object, "/kind").equals(FluxResources.DEPLOYMENT))
                .forEach(object ->
                        conditions.add(new RolloutWait(FluxResources.subject(FluxResources.DEPLOYMENT, object))));
        conditions.add(new ReconciliationWait(
                namespace,
                asks ? ReconciliationWait.request(live, namespace) : "",
                request.commits().branch(),
                revision,
                remote.trust().knownHosts(),
                Map.of()));
        return request.choices().waits() ? AllOf.of(conditions) : Optional.empty();
    }

    private record Rendered(FluxVersion version, String components) {}
}
