package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.flux.cluster.DependentObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.InstalledObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.KustomizeController;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveObject;
import io.jenkins.plugins.gitopsapply.flux.wait.RemovalWait;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Plans the removal of Flux. What it deployed keeps running, and what bootstrap did not create is kept. */
@Restricted(NoExternalUse.class)
public final class UninstallPlanner {
    private static final String KEPT =
            "Bootstrap did not create it, so it is kept. To delete it too, set " + argument("deleteUserObjects") + ".";

    private final FluxBootstrap request;
    private final LiveCluster live;
    private final String namespace;
    private final BootstrapGuards guards;
    private final InstalledObjects installed;
    private final List<LiveObject> otherControllers;
    private final DeletionPlanner deletions;
    private final ClusterSecrets secrets;
    private final List<RemovalWait> removals = new ArrayList<>();

    public UninstallPlanner(FluxBootstrap request, LiveCluster live) {
        live.connect();
        this.request = request;
        this.live = live;
        this.namespace = request.installation().namespace();
        this.guards = new BootstrapGuards(request.options().adopt());
        this.installed = new InstalledObjects(live, namespace);
        this.otherControllers = installed.otherControllers();
        this.deletions = new DeletionPlanner(installed, guards, otherControllers);
        this.secrets = new ClusterSecrets(request, live);
    }

    public PreparedPlan plan() {
        Supplier<List<SyncSource>> readSources =
                () -> SyncSource.live(installed, otherControllers.isEmpty() ? null : namespace);
        List<SyncSource> found = readSources.get();
        var wanted = new SyncSource(
                namespace,
                request.pull().address(request.remote()).toString(),
                request.commits().branch(),
                Optional.of(request.sync().path()));
        BootstrapPhase sameSource = guards.requireSameSource(found, wanted, readSources);

        List<LiveObject> controllers = installed.controllers();
        Optional<LiveObject> ownNamespace = live.object(FluxResources.NAMESPACE, FluxResources.NAMESPACES, namespace)
                .filter(LiveObject::isPartOfFlux);
        BootstrapPhase cluster = BootstrapPhase.all(List.of(
                sameSource,
                delete(controllers),
                // A repeated destroy has no Deployment left, but must still wait.
                deletions.awaitPods(InstalledObjects.FLUX),
                delete(installed.support()),
                definitions(),
                ownNamespace
                        .filter(each -> !request.options().keepNamespace())
                        .map(this::namespace)
                        .orElse(BootstrapPhase.NOTHING)));

        Optional<BootstrapCommit> commit = request.options().keepGitFiles() ? Optional.empty() : Optional.of(commit());
        BootstrapPhase git = commit.map(each -> each.phase(
                        BootstrapPhase.Stage.REMOVE_FILES,
                        "Remove Flux from ./" + request.sync().path(),
                        guards))
                .orElse(BootstrapPhase.NOTHING);
        if (git.changed()
                && controllers.isEmpty()
                && ownNamespace.isEmpty()
                && found.stream().noneMatch(SyncSource::isKnown)) {
            guards.refuseFilesOfAnotherCluster(namespace, request.sync().folder(namespace));
        }
        boolean awaitsMerge = commit.filter(
                        each -> each.forReview() && each.followed().holdsFlux())
                .isPresent();

        BootstrapPhase all = BootstrapPhase.all(
                List.of(awaitsMerge ? cluster.postponed("The run after the merge deletes it.") : cluster, git));
        boolean waits = request.options().waits() && !awaitsMerge && !removals.isEmpty();
        var prepared = new PreparedPlan(
                Plan.of(
                        request.target(live),
                        List.of("no Flux in " + request.sync().folder(namespace)),
                        all.changes()),
                guards.refusal(),
                all.guardedWrites(),
                () -> waits ? AllOf.of(removals) : Optional.empty());
        return commit.flatMap(BootstrapCommit::request)
                .map(each -> each.addTo(prepared, prepared.condition().get()))
                .orElse(prepared);
    }

    private BootstrapPhase delete(List<LiveObject> objects) {
        return BootstrapPhase.all(objects.stream()
                .map(object -> deletions.delete(object, List.of()))
                .toList());
    }

    /** The definitions stay as long as a Flux in another namespace uses them. */
    private BootstrapPhase definitions() {
        otherControllers.stream()
                .findFirst()
                .ifPresent(other -> live.context()
                        .log()
                        .print("Flux's CRDs are kept for the Flux in the namespace "
                                + other.subject().namespace() + "."));
        return BootstrapPhase.all(
                installed.definitions().stream().map(this::definition).toList());
    }

    private BootstrapPhase definition(LiveObject definition) {
        boolean shared = !otherControllers.isEmpty();
        List<LiveObject> objects = new DependentObjects(live).defined(definition.json(), shared ? namespace : null);
        var phases = new ArrayList<BootstrapPhase>();
        objects.forEach(object -> phases.add(
                request.options().deleteUserObjects() || comesFromFlux(object)
                        ? deletions.releaseAndDelete(object)
                        : deletions.release(object, KEPT)));
        if (!shared) {
            phases.add(
                    objects.stream().allMatch(deletions::includes)
                            ? deleteAndAwait(definition, List.of())
                            : BootstrapPhase.untouched(
                                    definition.subject(), "It is kept, because some of its objects are kept."));
        }
        return BootstrapPhase.all(phases);
    }

    /** Bootstrap's own sync objects, and those that Flux made from Git or a chart and so can make again. */
    private boolean comesFromFlux(LiveObject object) {
        boolean syncObject = Stream.of(FluxResources.SOURCE, FluxResources.KUSTOMIZATION)
                .anyMatch(kind -> object.subject().equals(new Subject(kind, namespace, namespace)));
        return syncObject
                || KustomizeController.applier(object.json()).isPresent()
                || Json.items(object.json().at("/metadata/managedFields"))
                        .filter(entry -> entry.path("fieldsV1").has("f:spec"))
                        .anyMatch(entry -> Json.text(entry, "/manager").matches("helm-controller|source-watcher"));
    }

    private BootstrapPhase namespace(LiveObject object) {
        List<LiveObject> rest = new DependentObjects(live)
                .of(object).stream().filter(each -> !deletions.includes(each)).toList();
        List<LiveObject> own =
                rest.stream().filter(secrets::isCreatedByBootstrap).toList();
        List<LiveObject> others =
                rest.stream().filter(each -> !own.contains(each)).toList();
        if (!others.isEmpty() && !request.options().deleteUserObjects()) {
            var phases = new ArrayList<>(List.of(delete(own)));
            others.stream()
                    // Those were named with their definitions.
                    .filter(each -> !each.resource().group().endsWith(".fluxcd.io"))
                    .forEach(each -> phases.add(BootstrapPhase.untouched(each.subject(), KEPT)));
            phases.add(BootstrapPhase.untouched(object.subject(), "It is kept, because some of its objects are kept."));
            return BootstrapPhase.all(phases);
        }
        own.forEach(deletions::expect);
        List<String> notes = Stream.concat(
                        own.stream().map(secret -> secret.subject() + " is deleted with it."),
                        Stream.of("Workloads in other namespaces keep running."))
                .toList();
        return BootstrapPhase.all(List.of(delete(others), deleteAndAwait(object, notes)));
    }

    private BootstrapPhase deleteAndAwait(LiveObject object, List<String> notes) {
        removals.add(new RemovalWait(object.subject(), object.resource()));
        return deletions.delete(object, notes);
    }

    private BootstrapCommit commit() {
        String folder = request.sync().folder(namespace);
        return new BootstrapCommit(
                request,
                secrets.pinned(request.remote()),
                (branch, followed) -> request.commits().reviewBranch() != null
                                && new GitFiles(followed, folder).holdsFlux()
                        ? new GitFiles(branch, folder).uninstallWhileRunning()
                        : new GitFiles(branch, folder).uninstall(request.sync().kustomization()),
                live.context());
    }
}
