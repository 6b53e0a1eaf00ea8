package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.wait.LiveImages;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Whether the HelmReleases that a change of a Kustomization concerns have taken it up. Their status does not tell: a
 * suspended one stays Ready at each new generation, and new {@code valuesFrom} or a new chart make no new generation.
 */
final class ReleaseChecks {
    /** Follows a Kustomization in the list of what a run asks to reconcile. */
    static final String PLAN_NOTE = ", then any HelmRelease that takes values or its chart from that";

    private final ControllerChecks checks;
    private final PolledObjects objects;
    private final List<String> images;
    private final JsonNode kustomization;
    private final List<Subject> applied;

    /**
     * @param checks those of a Kustomization that has applied the change
     * @param images the promoted ones
     */
    ReleaseChecks(ControllerChecks checks, List<String> images) {
        this.checks = checks;
        this.objects = checks.objects();
        this.images = images;
        this.kustomization = objects.read(checks.target());
        this.applied = Workloads.applied(kustomization);
    }

    /** What it takes to ask a Kustomization's own releases that read one of its objects. */
    static Stream<KubernetesPermission> permissions(JsonNode kustomization, Kubernetes kubernetes) {
        List<Subject> applied = Workloads.applied(kustomization);
        return Parallel.map(
                        Workloads.releases(kustomization),
                        name -> LiveCluster.ifAllowed(() -> name.read(kubernetes))
                                .filter(release ->
                                        !unwatchedInputs(release, applied).isEmpty())
                                .map(release -> List.of(
                                        KubernetesPermission.on("patch", name),
                                        KubernetesPermission.on("get", FluxObject.chartOf(release))))
                                .orElse(List.of()))
                .stream()
                .flatMap(List::stream);
    }

    /** It asks all the releases before it returns an obstacle, a final one if there is any. */
    Optional<Progress> firstObstacle(Supplier<ChangedObjects> changes) {
        List<FluxObject> releases = candidates();
        if (Parallel.map(releases, this::readIfAllowed).stream()
                .allMatch(read -> read.filter(this::followsItsManifest).isPresent())) {
            return Optional.empty();
        }
        ChangedObjects changed = changes.get();
        return Parallel.map(releases, name -> check(name, changed)).stream()
                .flatMap(Optional::stream)
                .min(Comparator.comparing(progress -> progress.state() != Progress.State.FAILED));
    }

    /** A release that something else applies may read this Kustomization's values too, from its own namespace. */
    private List<FluxObject> candidates() {
        List<String> namespaces = applied.stream()
                .filter(ReleaseChecks::holdsValues)
                .flatMap(object -> Stream.ofNullable(object.namespace()))
                .distinct()
                .toList();
        Stream<FluxObject> others = Parallel.map(
                        namespaces,
                        namespace -> LiveCluster.ifAllowed(() -> FluxObject.list(
                                                FluxObject.HELM_RELEASE, namespace, "", objects.kubernetes())
                                        .toList())
                                .orElse(List.of()))
                .stream()
                .flatMap(List::stream);
        return Stream.concat(Workloads.releases(kustomization).stream(), others)
                .distinct()
                .toList();
    }

    private Optional<JsonNode> readIfAllowed(FluxObject name) {
        return LiveCluster.ifAllowed(() -> objects.read(name));
    }

    /** Such a release gets a new generation for any change, so Git need not be read for it. */
    private boolean followsItsManifest(JsonNode release) {
        return !FluxStatus.isSuspended(release)
                && unwatchedInputs(release, applied).isEmpty();
    }

    private static List<Subject> unwatchedInputs(JsonNode release, List<Subject> applied) {
        return inputs(release)
                .filter(input -> applied.contains(input) && !ChangedObjects.isHashed(input))
                .toList();
    }

    private Optional<Progress> check(FluxObject name, ChangedObjects changed) {
        boolean mayGetAValue = changed.objects().stream()
                .anyMatch(object -> object.equals(name.subject())
                        || (holdsValues(object) && name.namespace().equals(object.namespace())));
        // A missing permission fails the run only where it hides whether a value was deployed.
        return (mayGetAValue ? Optional.of(objects.read(name)) : readIfAllowed(name))
                .filter(JsonNode::isObject)
                .flatMap(release -> FluxStatus.isSuspended(release)
                        ? checkSuspended(name, release, changed)
                        : checkActive(name, release, changed));
    }

    private Optional<Progress> checkSuspended(FluxObject name, JsonNode release, ChangedObjects changed) {
        // The suspension itself made one generation.
        boolean behind = release.at("/metadata/generation").asLong()
                > release.at("/status/lastAttemptedGeneration").asLong() + 1;
        var values = new LiveImages(List.of(release.path("spec")));
        boolean concerned = changed.objects().contains(name.subject())
                || inputs(release).anyMatch(changed.objects()::contains)
                || (!changed.isComplete() && !unwatchedInputs(release, applied).isEmpty())
                || (applied.contains(name.subject())
                        && ((behind && !changed.isComplete()) || images.stream().anyMatch(values::has)));
        return concerned ? checks.suspended(name) : Optional.empty();
    }

    private Optional<Progress> checkActive(FluxObject name, JsonNode release, ChangedObjects changed) {
        List<Subject> inputs = unwatchedInputs(release, applied);
        if (inputs.stream().anyMatch(changed.objects()::contains)) {
            return checks.checkRelease(name);
        }
        return !inputs.isEmpty() && !changed.isComplete()
                ? LiveCluster.ifAllowed(() -> checks.checkRelease(name)).flatMap(obstacle -> obstacle)
                : Optional.empty();
    }

    /** What a release takes its values and its chart from. */
    private static Stream<Subject> inputs(JsonNode release) {
        return Stream.concat(
                Json.items(release.at("/spec/valuesFrom")).map(from -> reference(release, from)),
                Stream.of(FluxObject.chartOf(release).subject()));
    }

    static Subject reference(JsonNode owner, JsonNode from) {
        return new Subject(Json.text(from, "/kind"), Json.text(from, "/name"), Json.text(owner, "/metadata/namespace"));
    }

    private static boolean holdsValues(Subject object) {
        return object.kind().matches("ConfigMap|Secret");
    }
}
