package io.jenkins.plugins.gitopsapply.flux;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Plans the removal of Flux. What it deployed keeps running, and what bootstrap did not create is kept. */
final class Uninstall {
    private static final String KEPT =
            "Bootstrap did not create it, so it is kept. To delete it too, set " + Choices.DELETE_USER_OBJECTS + ".";

    private final FluxBootstrap request;
    private final LiveCluster live;
    private final String namespace;
    private final Guards guards;
    private final Installed installed;
    private final List<LiveObject> neighbours;
    private final Deletions deletions;
    private final ClusterSecrets secrets;
    private final List<Removal> removals = new ArrayList<>();

    Uninstall(FluxBootstrap request, LiveCluster live) {
        live.greet();
        this.request = request;
        this.live = live;
        this.namespace = request.installation().namespace();
        this.guards = new Guards(request.choices().adopt());
        this.installed = new Installed(live, namespace);
        this.neighbours = installed.neighbours();
        this.deletions = new Deletions(installed, guards, neighbours);
        this.secrets = new ClusterSecrets(request, live);
    }

    Proposal propose() {
        Supplier<List<Origin>> origins = () -> Origin.live(installed, neighbours.isEmpty() ? null : namespace);
        List<Origin> found = origins.get();
        var wanted = new Origin(
                namespace,
                request.pull().address(request.remote()).toString(),
                request.commits().branch(),
                Optional.of(request.sync().path()));
        Step origin = guards.requireSameOrigin(found, wanted, origins);

        List<LiveObject> controllers = installed.controllers();
        Optional<LiveObject> ownNamespace =
                live.object(Kinds.NAMESPACE, Kinds.NAMESPACES, namespace).filter(LiveObject::isPartOfFlux);
        Step cluster = Step.all(List.of(
                origin,
                delete(controllers),
                // A repeated destroy has no Deployment left, but must wait all the same.
                deletions.awaitPods(Installed.FLUX),
                delete(installed.support()),
                definitions(),
                ownNamespace
                        .filter(each -> !request.choices().keepNamespace())
                        .map(this::namespace)
                        .orElse(Step.NOTHING)));

        Optional<Publication> publication =
                request.choices().keepGitFiles() ? Optional.empty() : Optional.of(publication());
        Step git = publication
                .map(each -> each.step(
                        Step.Stage.REMOVE_FILES,
                        "Remove Flux from ./" + request.sync().path()))
                .orElse(Step.NOTHING);
        if (git.changed()
                && controllers.isEmpty()
                && ownNamespace.isEmpty()
                && found.stream().noneMatch(Origin::isKnown)) {
            guards.refuseFilesOfAnotherCluster(namespace, request.sync().folder(namespace));
        }
        boolean awaitsMerge = publication
                .filter(each -> each.forReview() && each.followed().holdsFlux())
                .isPresent();

        Step all = Step.all(
                List.of(awaitsMerge ? cluster.postponed("The run after the merge deletes it.") : cluster, git));
        boolean waits = request.choices().waits() && !awaitsMerge && !removals.isEmpty();
        return new Proposal(
                Plan.of(
                        request.target(live),
                        List.of("no Flux in " + request.sync().folder(namespace)),
                        all.changes()),
                guards.refusal(),
                all.guardedWrites(),
                () -> waits ? Optional.of(Json.tree(removals)) : Optional.empty());
    }

    private Step delete(List<LiveObject> objects) {
        return Step.all(objects.stream()
                .map(object -> deletions.delete(object, List.of()))
                .toList());
    }

    /** The definitions stay as long as a Flux in another namespace uses them. */
    private Step definitions() {
        neighbours.stream()
                .findFirst()
                .ifPresent(other -> live.context()
                        .log()
                        .print("Flux's definitions are kept for the Flux in the namespace "
                                + other.subject().namespace() + "."));
        return Step.all(installed.definitions().stream().map(this::definition).toList());
    }

    private Step definition(LiveObject definition) {
        boolean shared = !neighbours.isEmpty();
        List<LiveObject> objects = new Contents(live).defined(definition.json(), shared ? namespace : null);
        var steps = new ArrayList<Step>();
        objects.forEach(object -> steps.add(
                request.choices().deleteUserObjects() || comesFromFlux(object)
                        ? deletions.releaseAndDelete(object)
                        : deletions.release(object, KEPT)));
        if (!shared) {
            steps.add(
                    objects.stream().allMatch(deletions::includes)
                            ? deleteAndAwait(definition, List.of())
                            : Step.untouched(definition.subject(), "It is kept, since some of its objects are."));
        }
        return Step.all(steps);
    }

    /** Bootstrap's own sync objects, and those that Flux made from Git or a chart and so can make again. */
    private boolean comesFromFlux(LiveObject object) {
        boolean syncObject = Stream.of(Kinds.SOURCE, Kinds.KUSTOMIZATION)
                .anyMatch(kind -> object.subject().equals(new Subject(kind, namespace, namespace)));
        return syncObject
                || KustomizeController.applier(object.json()).isPresent()
                || Json.items(object.json().at("/metadata/managedFields"))
                        .filter(entry -> entry.path("fieldsV1").has("f:spec"))
                        .anyMatch(entry -> Json.text(entry, "/manager").matches("helm-controller|source-watcher"));
    }

    private Step namespace(LiveObject object) {
        List<LiveObject> rest = new Contents(live)
                .of(object).stream().filter(each -> !deletions.includes(each)).toList();
        List<LiveObject> own = rest.stream().filter(secrets::wrote).toList();
        List<LiveObject> others =
                rest.stream().filter(each -> !own.contains(each)).toList();
        if (!others.isEmpty() && !request.choices().deleteUserObjects()) {
            var steps = new ArrayList<>(List.of(delete(own)));
            others.stream()
                    // Those were named with their definitions.
                    .filter(each -> !each.resource().group().endsWith(".fluxcd.io"))
                    .forEach(each -> steps.add(Step.untouched(each.subject(), KEPT)));
            steps.add(Step.untouched(object.subject(), "It is kept, since some of its objects are."));
            return Step.all(steps);
        }
        own.forEach(deletions::expect);
        List<String> notes = Stream.concat(
                        own.stream().map(secret -> secret.subject() + " goes with it."),
                        Stream.of("Workloads in other namespaces keep running."))
                .toList();
        return Step.all(List.of(delete(others), deleteAndAwait(object, notes)));
    }

    private Step deleteAndAwait(LiveObject object, List<String> notes) {
        removals.add(new Removal(object.subject(), object.resource()));
        return deletions.delete(object, notes);
    }

    private Publication publication() {
        String folder = request.sync().folder(namespace);
        return new Publication(
                secrets.pinned(request.remote()),
                request.commits(),
                (branch, followed) -> request.commits().reviewBranch() != null
                                && new GitFiles(followed, folder).holdsFlux()
                        ? new GitFiles(branch, folder).uninstallWhileRunning()
                        : new GitFiles(branch, folder).uninstall(request.sync().kustomization()),
                live.context());
    }
}
