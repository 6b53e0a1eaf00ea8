package io.jenkins.plugins.gitopsapply.flux;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.render.Labels;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Resource;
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
 * Plans what leaves the committed manifests. Flux would prune it after the commit, but would leave the objects of a
 * dropped controller stuck on their finalizers, so the apply deletes it, by Flux's own rules.
 */
final class Pruning {
    private final LiveCluster live;
    private final Guards guards;
    private final Choices choices;
    private final Installed installed;
    private final List<LiveObject> neighbours;
    private final Subject root;
    private final Set<Identity> declared;
    private final boolean prunes;
    private final Deletions deletions;

    /** @param objects all that Flux's folder will declare */
    Pruning(FluxBootstrap request, LiveCluster live, Guards guards, List<ObjectNode> objects, JsonNode declaredRoot) {
        String namespace = request.installation().namespace();
        this.live = live;
        this.guards = guards;
        this.choices = request.choices();
        this.installed = new Installed(live, namespace);
        this.neighbours = installed.neighbours();
        this.root = Kinds.subject(Kinds.KUSTOMIZATION, declaredRoot);
        this.declared = objects.stream().map(Identity::of).collect(toSet());
        // Flux may see the commit before the Kustomization is updated, or after.
        this.prunes = Stream.of(declaredRoot, live.get(Kinds.KUSTOMIZATIONS.in(namespace), namespace))
                .anyMatch(each -> each.at("/spec/prune").asBoolean());
        this.deletions = new Deletions(installed, guards, neighbours);
    }

    /**
     * @param earlier what the folder declares before the commit
     * @param complete false where Flux may have applied more than that, and so its labels are searched too
     */
    Step plan(List<ObjectNode> earlier, boolean complete) {
        Collection<LiveObject> leaving = Stream.concat(find(earlier), complete ? Stream.empty() : labelled())
                .filter(object -> !isDeclared(object))
                .collect(Collectors.toMap(
                        LiveObject::uid, object -> object, (first, again) -> first, LinkedHashMap::new))
                .values();
        var steps = new ArrayList<Step>();
        var pruned = new ArrayList<LiveObject>();
        for (LiveObject object : leaving) {
            reasonToKeep(object)
                    .ifPresentOrElse(
                            reason -> steps.add(Step.untouched(
                                    object.subject(), "It leaves Git and stays in the cluster: " + reason + ".")),
                            () -> pruned.add(object));
        }
        // Definitions come first, so that their objects are planned as ones without a controller.
        pruned.sort(Comparator.comparing(object -> !object.is(Kinds.DEFINITION)));
        pruned.forEach(object -> steps.add(prune(object, pruned)));
        return Step.all(steps);
    }

    private Stream<LiveObject> find(List<ObjectNode> earlier) {
        List<Identity> dropped = earlier.stream()
                .map(Identity::of)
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
                .map(Identity::subject)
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
        if (SharedFields.appliedBy(DeclaredObject.MANAGER, object.json()).isEmpty()) {
            return Optional.of("Flux has not applied it");
        }
        return neighbours.stream()
                .filter(controller -> object.is(Kinds.DEFINITION) && controller.uses(object))
                .map(controller -> controller.subject() + " uses it")
                .findFirst();
    }

    private Step prune(LiveObject object, List<LiveObject> pruned) {
        List<LiveObject> contents = new Contents(live).of(object);
        contents.stream()
                .filter(this::isDeclared)
                .findFirst()
                .ifPresent(needed -> guards.refuse(
                        object.subject() + " would leave Git, but " + needed.subject()
                                + " is still declared and needs it.",
                        "Keep both, or remove both."));
        List<Subject> lost = contents.stream()
                .filter(each -> pruned.stream().noneMatch(other -> other.uid().equals(each.uid())))
                .map(LiveObject::subject)
                .toList();
        if (!lost.isEmpty()) {
            requireConsent(object, Guards.some(lost));
        }
        boolean uninstalls = object.is("HelmRelease")
                || (object.is(Kinds.KUSTOMIZATION) && KustomizeController.prunesWhenDeleted(object.json()));
        if (uninstalls) {
            requireConsent(object, "what it has deployed");
        }
        var steps = new ArrayList<Step>();
        steps.add(deletions.delete(
                object,
                List.of(uninstalls ? "It leaves Git, and Flux deletes what it has deployed." : "It leaves Git.")));
        if (object.isController()) {
            steps.add(deletions.awaitPods(Installed.FLUX + ",app=" + object.name()));
        }
        contents.forEach(each -> steps.add(
                object.is(Kinds.DEFINITION) ? deletions.releaseAndDelete(each) : deletions.delete(each, List.of())));
        return Step.all(steps);
    }

    private void requireConsent(LiveObject object, String lost) {
        if (!choices.deleteUserObjects()) {
            String component = Labels.of(object.json(), Labels.COMPONENT);
            guards.refuse(
                    object.subject() + " would leave Git and be deleted, and with it " + lost + ".",
                    (object.isPartOfFlux() && !component.isEmpty()
                                    ? "Keep " + component + " and its definitions"
                                    : "Keep it in Git")
                            + ", or set " + Choices.DELETE_USER_OBJECTS + " to delete them.");
        }
    }

    /** As in Flux's inventory, the version is no part of it. */
    private record Identity(String group, Subject subject) {
        static Identity of(JsonNode object) {
            return new Identity(
                    Resource.of(Json.text(object, "/apiVersion"), "").group(),
                    Kinds.subject(Json.text(object, "/kind"), object));
        }
    }
}
