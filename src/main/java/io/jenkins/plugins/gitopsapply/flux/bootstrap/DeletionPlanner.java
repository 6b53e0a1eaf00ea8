package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.DependentObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.InstalledObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.KustomizeController;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveObject;
import io.jenkins.plugins.gitopsapply.flux.render.FluxLabels;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Plans deletions and carries them out. The reasons for each are checked again before the run's first write, and once
 * more just before the deletion, which then reaches only the object as it was checked.
 */
final class DeletionPlanner {
    private static final String FINALIZER = "finalizers.fluxcd.io";

    private final InstalledObjects installed;
    private final LiveCluster live;
    private final BootstrapGuards guards;
    private final Map<String, LiveObject> planned = new ConcurrentHashMap<>();
    private final Set<Subject> knownOtherControllers;

    /** @param otherControllers the controllers in other namespaces that the plan knows of */
    DeletionPlanner(InstalledObjects installed, BootstrapGuards guards, List<LiveObject> otherControllers) {
        this.installed = installed;
        this.live = installed.live();
        this.guards = guards;
        this.knownOtherControllers =
                otherControllers.stream().map(LiveObject::subject).collect(toSet());
    }

    boolean includes(LiveObject object) {
        return planned.containsKey(object.uid());
    }

    /** Notes an object that is deleted with its namespace, and needs no deletion of its own. */
    void expect(LiveObject object) {
        planned.put(object.uid(), object);
    }

    /** Leaves the object's finalizers to their controllers. */
    BootstrapPhase delete(LiveObject object, List<String> notes) {
        return planDeletion(object, notes, (client, current) -> client.delete(object.resource(), current));
    }

    /** For an object whose controller is deleted too. */
    BootstrapPhase releaseAndDelete(LiveObject object) {
        return planDeletion(
                object,
                List.of(),
                (client, current) -> release(client, object, current)
                        .ifPresent(released -> client.delete(object.resource(), released)));
    }

    /** For an object that outlives its controller, and could otherwise never be deleted. */
    BootstrapPhase release(LiveObject object, String note) {
        JsonNode finalizers = object.json().at("/metadata/finalizers");
        if (!Json.strings(finalizers).contains(FINALIZER)) {
            return BootstrapPhase.untouched(object.subject(), note);
        }
        guards.requirePermission(live, "patch", object.resource(), object.subject());
        Comparison comparison = Comparison.of(
                withMetadata(Json.object().set("finalizers", finalizers)),
                withMetadata(Json.object().set("finalizers", othersFinalizers(object.json()))),
                live.context().secrets(),
                Set.of());
        return BootstrapPhase.of(
                Change.of(object.subject(), Change.Action.UPDATE, comparison).withNotes(List.of(note)),
                BootstrapPhase.Stage.REMOVE_OBJECTS,
                () -> live.run(client -> reread(object).ifPresent(current -> release(client, object, current))));
    }

    /** A controller that is still shutting down would put its finalizers back, and then prune. */
    BootstrapPhase awaitPods(String selector) {
        return BootstrapPhase.before(
                BootstrapPhase.Stage.REMOVE_FILES,
                () -> live.await(
                        "The Pods of Flux's controllers have not stopped",
                        () -> live.list(FluxResources.PODS.in(installed.namespace()), selector).stream()
                                .allMatch(pod -> Json.text(pod, "/status/phase").matches("Succeeded|Failed"))));
    }

    /** An object is planned once, whatever the number of reasons to delete it. */
    private BootstrapPhase planDeletion(
            LiveObject object, List<String> notes, BiConsumer<Kubernetes, JsonNode> deletion) {
        if (planned.putIfAbsent(object.uid(), object) != null) {
            return BootstrapPhase.NOTHING;
        }
        guards.checkOwner(object.subject(), object.json());
        guards.requirePermission(live, "delete", object.resource(), object.subject());
        Change change = Change.of(object.subject(), Change.Action.DELETE, Comparison.SAME);
        return BootstrapPhase.all(List.of(
                BootstrapPhase.before(BootstrapPhase.Stage.FIRST, () -> reread(object)),
                BootstrapPhase.of(
                        change.withNotes(notes),
                        stage(object),
                        () -> live.run(
                                client -> reread(object).ifPresent(current -> deletion.accept(client, current))))));
    }

    private static BootstrapPhase.Stage stage(LiveObject object) {
        return switch (object.kind()) {
            case FluxResources.DEFINITION -> BootstrapPhase.Stage.REMOVE_DEFINITIONS;
            case FluxResources.NAMESPACE -> BootstrapPhase.Stage.REMOVE_NAMESPACE;
            default ->
                object.isController() ? BootstrapPhase.Stage.REMOVE_CONTROLLERS : BootstrapPhase.Stage.REMOVE_OBJECTS;
        };
    }

    /** Empty where it is gone already. */
    private Optional<JsonNode> reread(LiveObject object) {
        Optional<LiveObject> current = live.object(object.kind(), object.resource(), object.name());
        current.ifPresent(now -> {
            requireAsPlanned(object, now);
            if (!Metadata.terminating(now.json())) {
                requireNoNewDependents(now);
            }
        });
        return current.map(LiveObject::json);
    }

    private static void requireAsPlanned(LiveObject seen, LiveObject now) {
        if (!seen.uid().equals(now.uid())) {
            throw BootstrapGuards.changedSincePlan(seen.subject(), "replaced", List.of());
        }
        // A Secret's new data may be the only copy.
        if (!ownership(seen).equals(ownership(now))
                || (seen.is("Secret")
                        && !seen.json().path("data").equals(now.json().path("data")))) {
            throw BootstrapGuards.changedSincePlan(
                    seen.subject(),
                    "changed",
                    ownership(now).stream()
                            .filter(fact -> !ownership(seen).contains(fact))
                            .toList());
        }
    }

    /** Everything that says who owns an object, and what deleting it does. */
    private static List<String> ownership(LiveObject object) {
        JsonNode json = object.json();
        var facts = new ArrayList<String>();
        Stream.of(FluxLabels.PART_OF, FluxLabels.INSTANCE, FluxLabels.MANAGED_BY)
                .forEach(label -> facts.add("It has " + label + ": " + FluxLabels.of(json, label) + "."));
        KustomizeController.applier(json).ifPresent(applier -> facts.add(applier + " applies it."));
        KustomizeController.pruningOptOut(json).ifPresent(setting -> facts.add("It has " + setting + "."));
        json.at("/metadata/ownerReferences")
                .forEach(owner ->
                        facts.add(Json.text(owner, "/kind") + " \"" + Json.text(owner, "/name") + "\" owns it."));
        if (object.is(FluxResources.KUSTOMIZATION) && KustomizeController.prunesWhenDeleted(json)) {
            facts.add("Deleting it deletes what it has deployed.");
        }
        return facts;
    }

    private void requireNoNewDependents(LiveObject parent) {
        var added = new ArrayList<Subject>();
        for (LiveObject content : new DependentObjects(live).of(parent)) {
            Optional.ofNullable(planned.get(content.uid()))
                    .ifPresentOrElse(seen -> requireAsPlanned(seen, content), () -> added.add(content.subject()));
        }
        if (parent.is(FluxResources.DEFINITION)) {
            installed.otherControllers().stream()
                    .filter(controller ->
                            controller.uses(parent) && !knownOtherControllers.contains(controller.subject()))
                    .forEach(controller -> added.add(controller.subject()));
        }
        if (!added.isEmpty()) {
            throw BootstrapGuards.changedSincePlan(
                    parent.subject(), "changed", List.of("It is now used by " + BootstrapGuards.firstFew(added) + "."));
        }
    }

    /** Removes Flux's finalizer, and no one else's. Empty where the object has gone meanwhile. */
    private static Optional<? extends JsonNode> release(Kubernetes client, LiveObject object, JsonNode current) {
        if (!Json.strings(current.at("/metadata/finalizers")).contains(FINALIZER)) {
            return Optional.of(current);
        }
        return client.patch(
                object.resource(),
                object.name(),
                withMetadata(Metadata.preconditions(current).set("finalizers", othersFinalizers(current))));
    }

    private static JsonNode othersFinalizers(JsonNode object) {
        return Json.tree(Json.strings(object.at("/metadata/finalizers")).stream()
                .filter(each -> !each.equals(FINALIZER))
                .toList());
    }

    private static JsonNode withMetadata(JsonNode metadata) {
        return Json.object().set("metadata", metadata);
    }
}
