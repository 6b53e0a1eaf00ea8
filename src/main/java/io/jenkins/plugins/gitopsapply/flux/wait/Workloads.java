package io.jenkins.plugins.gitopsapply.flux.wait;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The objects of a Kustomization or a release that run images. Flux's Ready alone says only that they were applied.
 *
 * @param problems final ones first
 * @param unread the custom resources that the account may not read
 */
@Restricted(NoExternalUse.class)
public record Workloads(List<JsonNode> objects, List<WorkloadProblem> problems, List<Subject> unread) {
    private static final int MOST_EXPLAINED = 5;
    private static final List<String> LISTED = List.of("Deployment", "StatefulSet", "DaemonSet", "CronJob");
    private static final Map<String, ApiResource> BUILT_IN = Map.of(
            "Deployment", FluxResources.DEPLOYMENTS,
            "StatefulSet", ApiResource.of("apps/v1", "statefulsets"),
            "DaemonSet", ApiResource.of("apps/v1", "daemonsets"),
            "ReplicaSet", ApiResource.of("apps/v1", "replicasets"),
            "CronJob", ApiResource.of("batch/v1", "cronjobs"),
            "Job", ApiResource.of("batch/v1", "jobs"),
            "Pod", FluxResources.PODS);

    /** Whether the object applies to another cluster than its own. */
    public static boolean areElsewhere(JsonNode owner) {
        return owner.at("/spec/kubeConfig").isObject();
    }

    /** The built-in collections that {@link #read} needs. */
    public static List<ApiResource> kinds(FluxObject name, JsonNode owner) {
        if (isFoundByLabel(name, owner)) {
            return LISTED.stream()
                    .map(kind -> inTargetNamespace(kind, name, owner))
                    .toList();
        }
        return inventory(owner).stream()
                .flatMap(entry -> entry.builtIn().stream())
                .distinct()
                .toList();
    }

    public static Workloads read(FluxObject name, JsonNode owner, Kubernetes kubernetes) {
        var unread = new ConcurrentLinkedQueue<Subject>();
        var missing = new ConcurrentLinkedQueue<WorkloadProblem>();
        var discovered = new ConcurrentHashMap<String, Map<String, ApiResource>>();
        List<Optional<ObjectNode>> listed = Parallel.map(inventory(owner), entry -> {
            Optional<ApiResource> builtIn = entry.builtIn();
            if (builtIn.isPresent()) {
                Optional<ObjectNode> found = kubernetes.get(builtIn.get(), entry.subject.name());
                // A Job that has finished may have been deleted by its time to live.
                if (found.isEmpty() && !entry.subject.kind().equals("Job")) {
                    missing.add(new WorkloadProblem(entry.subject, "does not exist", false));
                }
                return found;
            }
            return readCustom(entry, discovered, kubernetes).orElseGet(() -> {
                unread.add(entry.subject);
                return Optional.empty();
            });
        });
        List<JsonNode> objects = isFoundByLabel(name, owner)
                ? labelled(name, owner, kubernetes)
                : listed.stream().<JsonNode>flatMap(Optional::stream).toList();
        return new Workloads(
                objects,
                Stream.concat(objects.stream().flatMap(object -> WorkloadProblem.of(object).stream()), missing.stream())
                        .sorted(Comparator.comparing((WorkloadProblem problem) -> !problem.isFinal())
                                .thenComparing(WorkloadProblem::toString))
                        .toList(),
                List.copyOf(unread));
    }

    /** Empty if it may not be read. One that names no image is not a workload. */
    private static Optional<Optional<ObjectNode>> readCustom(
            InventoryEntry entry, Map<String, Map<String, ApiResource>> discovered, Kubernetes kubernetes) {
        return LiveCluster.ifAllowed(() -> Optional.ofNullable(discovered
                        .computeIfAbsent(entry.apiVersion, version -> kubernetes.discover(version, ""))
                        .get(entry.subject.kind()))
                .flatMap(kind -> kubernetes.get(kind.in(entry.subject.namespace()), entry.subject.name()))
                .filter(object ->
                        entry.subject.kind().equals(FluxObject.HELM_RELEASE) || namesAnImage(object.path("spec"))));
    }

    private static boolean namesAnImage(JsonNode value) {
        return value.properties().stream().anyMatch(field -> field.getKey().matches("(?i).*image(name)?"))
                || StreamSupport.stream(value.spliterator(), false).anyMatch(Workloads::namesAnImage);
    }

    /** A release has an inventory since Flux 2.8. Before that, only helm-controller's labels tell what it made. */
    public static boolean isFoundByLabel(FluxObject name, JsonNode owner) {
        return name.hasKind(FluxObject.HELM_RELEASE)
                && !areElsewhere(owner)
                && !owner.at("/status/inventory").isObject();
    }

    private static List<JsonNode> labelled(FluxObject name, JsonNode release, Kubernetes kubernetes) {
        String prefix = name.resource().group();
        String selector = prefix + "/name=" + name.name() + "," + prefix + "/namespace=" + name.namespace();
        return LISTED.stream()
                .<JsonNode>flatMap(kind -> {
                    ApiResource resource = inTargetNamespace(kind, name, release);
                    return kubernetes.list(resource, selector).stream()
                            .map(item -> item.put("apiVersion", resource.apiVersion())
                                    .put("kind", kind));
                })
                .toList();
    }

    static ApiResource inTargetNamespace(String kind, FluxObject name, JsonNode release) {
        String target = Json.text(release, "/spec/targetNamespace");
        return requireNonNull(BUILT_IN.get(kind)).in(target.isEmpty() ? name.namespace() : target);
    }

    /** All that the object has applied to its own cluster, whether it runs images or not. */
    public static List<Subject> applied(JsonNode owner) {
        return entries(owner).map(InventoryEntry::subject).toList();
    }

    /** The HelmReleases among those. */
    public static List<FluxObject> releases(JsonNode owner) {
        return applied(owner).stream()
                .flatMap(subject -> FluxObject.named(subject).stream())
                .filter(object -> object.hasKind(FluxObject.HELM_RELEASE))
                .toList();
    }

    private static List<InventoryEntry> inventory(JsonNode owner) {
        return entries(owner).filter(InventoryEntry::mayRunImages).toList();
    }

    private static Stream<InventoryEntry> entries(JsonNode owner) {
        return areElsewhere(owner)
                ? Stream.empty()
                : Json.items(owner.at("/status/inventory/entries"))
                        .flatMap(entry -> InventoryEntry.parse(entry).stream());
    }

    /** The first few problems with what their Pods say. The very first is left for the caller to name. */
    public List<String> details(Kubernetes kubernetes) {
        return problems.stream()
                .limit(MOST_EXPLAINED)
                .flatMap(problem -> Stream.concat(
                        Stream.of(problem.toString()).filter(any -> !problem.equals(problems.get(0))),
                        objectOf(problem).stream()
                                .flatMap(
                                        object -> LiveCluster.ifAllowed(() -> RolloutWait.reasons(object, kubernetes))
                                                .orElse(List.of())
                                                .stream())))
                .toList();
    }

    /** Empty for one that does not exist. */
    Optional<JsonNode> objectOf(WorkloadProblem problem) {
        return objects.stream()
                .filter(object -> FluxResources.subject(Json.text(object, "/kind"), object)
                        .equals(problem.workload()))
                .findFirst();
    }

    /** Changes when something new is deployed, but not with scaling or with a commit that leaves the workloads alone. */
    public String fingerprint() {
        return Digest.fingerprint(Json.tree(objects.stream()
                .map(object ->
                        object.at("/spec/template").isObject() ? object.at("/spec/template") : object.path("spec"))
                .toList()));
    }

    /** Changes when a workload stops being available, even if it is available again by the next poll. */
    public String healthStamp() {
        return Digest.fingerprint(Json.tree(objects.stream()
                .map(object -> Json.text(Conditions.named(object, "Available"), "/lastTransitionTime"))
                .toList()));
    }

    private record InventoryEntry(String apiVersion, Subject subject) {
        /** An id is NAMESPACE_NAME_GROUP_KIND, in which only the name can have an underscore. */
        private static final Pattern ID = Pattern.compile("([^_]*)_(.+)_([^_]*)_([^_]+)");

        static Optional<InventoryEntry> parse(JsonNode entry) {
            return Optional.of(ID.matcher(Json.text(entry, "/id")))
                    .filter(Matcher::matches)
                    .map(id -> new InventoryEntry(
                            (id.group(3).isEmpty() ? "" : id.group(3) + "/") + Json.text(entry, "/v"),
                            new Subject(id.group(4), id.group(2), id.group(1).isEmpty() ? null : id.group(1))));
        }

        Optional<ApiResource> builtIn() {
            return Optional.ofNullable(BUILT_IN.get(subject.kind()))
                    .filter(kind -> kind.apiVersion().equals(apiVersion))
                    .map(kind -> kind.in(subject.namespace()));
        }

        /** Secrets and Kubernetes' other kinds are never read. Of Flux's own, only a release can name an image that runs. */
        boolean mayRunImages() {
            String group = ApiResource.of(apiVersion, "").group();
            boolean custom = group.contains(".") && !group.endsWith(".k8s.io") && !group.endsWith(".toolkit.fluxcd.io");
            return builtIn().isPresent() || custom || subject.kind().equals(FluxObject.HELM_RELEASE);
        }
    }
}
