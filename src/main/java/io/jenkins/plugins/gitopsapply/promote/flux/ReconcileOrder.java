package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The objects that Flux must reconcile for one target, in order: a source, then what the object depends on, then the
 * object. A release comes after the Kustomization that applies its manifest, and after its chart.
 */
final class ReconcileOrder {
    private final Function<FluxObject, JsonNode> read;
    private final Predicate<FluxObject> isLeftAlone;
    private final Set<FluxObject> objects = new LinkedHashSet<>();
    private final Set<FluxObject> owners = new HashSet<>();
    private final List<FluxObject> path = new ArrayList<>();
    private final FluxObject target;

    /** @param isLeftAlone for a dependency or a release's Kustomization, which may belong to another team */
    ReconcileOrder(FluxObject target, Function<FluxObject, JsonNode> read, Predicate<FluxObject> isLeftAlone) {
        this.target = target;
        this.read = read;
        this.isLeftAlone = isLeftAlone;
        add(target);
    }

    FluxObject target() {
        return target;
    }

    /** The target is the last. */
    List<FluxObject> objects() {
        return List.copyOf(objects);
    }

    /** Whether it is here because it applies a release's manifest. */
    boolean isOwner(FluxObject name) {
        return owners.contains(name);
    }

    /** The sources whose commits the target deploys: for a release, that of its manifest and then that of its chart. */
    List<FluxObject> sources() {
        return sources(target).distinct().toList();
    }

    private Stream<FluxObject> sources(FluxObject name) {
        List<FluxObject> inputs = inputs(name);
        return inputs.isEmpty() ? Stream.of(name) : inputs.stream().flatMap(this::sources);
    }

    private void add(FluxObject name) {
        if (objects.contains(name)) {
            return;
        }
        if (path.contains(name)) {
            throw Failure.invalid(
                    name + " depends on itself, through " + path.get(path.size() - 1) + ".",
                    "Remove the loop from spec.dependsOn.");
        }
        path.add(name);
        JsonNode live = read.apply(name);
        inputs(name).forEach(this::add);
        owner(name, live).ifPresent(owners::add);
        name.dependencies(live).filter(isLeftAlone.negate()).forEach(this::add);
        path.remove(name);
        objects.add(name);
    }

    private List<FluxObject> inputs(FluxObject name) {
        JsonNode live = read.apply(name);
        if (live.isMissingNode()) {
            return List.of();
        }
        return switch (name.kind()) {
            case FluxResources.KUSTOMIZATION, FluxObject.HELM_CHART ->
                List.of(FluxObject.referredTo(live, "/spec/sourceRef"));
            case FluxObject.HELM_RELEASE ->
                Stream.concat(owner(name, live).stream(), Stream.of(FluxObject.chartOf(live)))
                        .toList();
            case FluxObject.IMAGE_POLICY ->
                List.of(FluxObject.referredTo(live, "/spec/imageRepositoryRef", FluxObject.IMAGE_REPOSITORY));
            default -> List.of();
        };
    }

    /** The labels outlast their Kustomization, and also come from one in another cluster. */
    private Optional<FluxObject> owner(FluxObject name, JsonNode live) {
        return FluxObject.ownerOf(live)
                .filter(owner -> name.hasKind(FluxObject.HELM_RELEASE)
                        && !isLeftAlone.test(owner)
                        && read.apply(owner).isObject());
    }
}
