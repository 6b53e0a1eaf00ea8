package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.BootstrapOptions;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.flux.cluster.DeclaredFluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.DependentObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.InstalledObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.KustomizeController;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.SharedFields;
import io.jenkins.plugins.gitopsapply.flux.render.FluxLabels;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.ServedKind;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plans the deletion of what a commit removes from the manifests. Flux would prune it after the commit, but would leave the objects of a
 * dropped controller stuck on their finalizers, so the apply deletes it, by Flux's own rules.
 */
final class FluxPruning {
    private final LiveCluster live;
    private final BootstrapGuards guards;
    private final BootstrapOptions options;
    private final InstalledObjects installed;
    private final List<LiveObject> otherControllers;
    private final Subject root;
    private final Set<ObjectKey> declared;
    private final boolean prunes;
    private final DeletionPlanner deletions;

    /** @param objects all that Flux's folder will declare */
    FluxPruning(
            FluxBootstrap request,
            LiveCluster live,
            BootstrapGuards guards,
            List<ObjectNode> objects,
            JsonNode declaredRoot) {
        String namespace = request.installation().namespace();
        this.live = live;
        this.guards = guards;
        this.options = request.options();
        this.installed = new InstalledObjects(live, namespace);
        this.otherControllers = installed.otherControllers();
        this.root = FluxResources.subject(FluxResources.KUSTOMIZATION, declaredRoot);
        this.declared = objects.stream().map(ObjectKey::of).collect(toSet());
        // Flux may see the commit before the Kustomization is updated, or after.
        this.prunes = Stream.of(declaredRoot, live.get(FluxResources.KUSTOMIZATIONS.in(namespace), namespace))
                .anyMatch(each -> each.at("/spec/prune").asBoolean());
        this.deletions = new DeletionPlanner(installed, guards, otherControllers);
    }

    /**
     * @param earlier what the folder declares before the commit
     * @param complete false where Flux may have applied more than that, and so its labels are searched too
     */
    BootstrapPhase plan(List<ObjectNode> earlier, boolean complete) {
        Collection<LiveObject> leaving = Stream.concat(find(earlier), complete ? Stream.empty() : labelled())
                .filter(object -> !isDeclared(object))
                .collect(Collectors.toMap(
                        LiveObject::uid, object -> object, (first, again) -> first, LinkedHashMap::new))
                .values();
        var phases = new ArrayList<BootstrapPhase>();
        var pruned = new ArrayList<LiveObject>();
        for (LiveObject object : leaving) {
            reasonToKeep(object)
                    .ifPresentOrElse(
                            reason -> phases.add(BootstrapPhase.untouched(
                                    object.subject(),
                                    "It is removed from Git, but stays in the cluster: " + reason + ".")),
                            () -> pruned.add(object));
        }
        // Definitions come first, so that their objects are planned as ones without a controller.
        pruned.sort(Comparator.comparing(object -> !object.is(FluxResources.DEFINITION)));
        pruned.forEach(object -> phases.add(prune(object, pruned)));
        return BootstrapPhase.all(phases);
    }

    private Stream<LiveObject> find(List<ObjectNode> earlier) {
        List<ObjectKey> dropped = earlier.stream()
                .map(ObjectKey::of)
                .filter(each -> !declared.contains(each))
                .toList();
        List<ServedKind> kinds = dropped.isEmpty() ? List.of() : live.call(Kubernetes::deletableKinds);
        return dropped.stream()
                .flatMap(each -> kinds.stream()
                        .filter(kind -> kind.name().equals(each.subject().kind())
                                && kind.resource().group().equals(each.group()))
                        .filter(kind -> !kind.namespaced() || each.subject().namespace() != null)
                        .map(kind -> kind.resource()
                                .in(kind.namespaced() ? each.subject().namespace() : null))
                        .flatMap(resource ->
                                live
                                        .object(
                                                each.subject().kind(),
                                                resource,
                                                each.subject().name())
                                        .stream()));
    }

    private Stream<LiveObject> labelled() {
        return Stream.of(installed.controllers(), installed.support(), installed.definitions())
                .flatMap(List::stream)
                .filter(object -> KustomizeController.applier(object.json()).equals(Optional.of(root)));
    }

    /** Kubernetes ignores a namespace that is written on an object whose kind has none. */
    private boolean isDeclared(LiveObject object) {
        Subject subject = object.subject();
        return declared.stream()
                .filter(each -> each.group().equals(object.resource().group()))
                .map(ObjectKey::subject)
                .anyMatch(each -> subject.equals(
                        subject.namespace() == null ? new Subject(each.kind(), each.name(), null) : each));
    }

    private Optional<String> reasonToKeep(LiveObject object) {
        Optional<Subject> applier = KustomizeController.applier(object.json());
        if (!prunes) {
            return Optional.of(root + " has prune: false");
        }
        if (applier.isPresent() && !applier.get().equals(root)) {
            return Optional.of(applier.get() + " applies it");
        }
        return KustomizeController.pruningOptOut(object.json())
                .map(setting -> "it has " + setting)
                .or(() -> applier.isPresent() ? Optional.empty() : reasonToKeepUnlabelled(object));
    }

    /** Flux has not applied the object yet and would not prune it, so it goes only if it is this bootstrap's alone. */
    private Optional<String> reasonToKeepUnlabelled(LiveObject object) {
        if (SharedFields.appliedBy(DeclaredFluxObject.MANAGER, object.json()).isEmpty()) {
            return Optional.of("Flux has not applied it");
        }
        return otherControllers.stream()
                .filter(controller -> object.is(FluxResources.DEFINITION) && controller.uses(object))
                .map(controller -> controller.subject() + " uses it")
                .findFirst();
    }

    private BootstrapPhase prune(LiveObject object, List<LiveObject> pruned) {
        List<LiveObject> contents = new DependentObjects(live).of(object);
        contents.stream()
                .filter(this::isDeclared)
                .findFirst()
                .ifPresent(needed -> guards.refuse(
                        object.subject() + " would be removed from Git, but " + needed.subject()
                                + " is still declared and needs it.",
                        "Keep both, or remove both."));
        List<Subject> lost = contents.stream()
                .filter(each -> pruned.stream().noneMatch(other -> other.uid().equals(each.uid())))
                .map(LiveObject::subject)
                .toList();
        if (!lost.isEmpty()) {
            requireDeleteUserObjects(object, BootstrapGuards.firstFew(lost));
        }
        boolean uninstalls = object.is("HelmRelease")
                || (object.is(FluxResources.KUSTOMIZATION) && KustomizeController.prunesWhenDeleted(object.json()));
        if (uninstalls) {
            requireDeleteUserObjects(object, "what it has deployed");
        }
        var phases = new ArrayList<BootstrapPhase>();
        phases.add(deletions.delete(
                object,
                List.of(
                        uninstalls
                                ? "It is removed from Git, and Flux deletes what it has deployed."
                                : "It is removed from Git.")));
        if (object.isController()) {
            phases.add(deletions.awaitPods(InstalledObjects.FLUX + ",app=" + object.name()));
        }
        contents.forEach(each -> phases.add(
                object.is(FluxResources.DEFINITION)
                        ? deletions.releaseAndDelete(each)
                        : deletions.delete(each, List.of())));
        return BootstrapPhase.all(phases);
    }

    private void requireDeleteUserObjects(LiveObject object, String lost) {
        if (!options.deleteUserObjects()) {
            String component = FluxLabels.of(object.json(), FluxLabels.COMPONENT);
            guards.refuse(
                    object.subject() + " would be removed from Git and deleted, together with " + lost + ".",
                    (object.isPartOfFlux() && !component.isEmpty()
                                    ? "Keep " + component + " and its CRDs"
                                    : "Keep it in Git")
                            + ", or set " + argument("deleteUserObjects") + " to delete them.");
        }
    }

    /** As in Flux's inventory, the version is no part of it. */
    private record ObjectKey(String group, Subject subject) {
        static ObjectKey of(JsonNode object) {
            return new ObjectKey(
                    ApiResource.of(Json.text(object, "/apiVersion"), "").group(),
                    FluxResources.subject(Json.text(object, "/kind"), object));
        }
    }
}
