package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.DeclaredFluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.ListedObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.KubernetesError;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Compares objects with the cluster by asking the server what applying each would store. */
final class DriftDetector {
    private final LiveCluster live;
    private final ListedObjects listed;
    private final BootstrapGuards guards;
    private final List<ObjectNode> objects;
    private final String generated;
    private final List<String> fluxOnlySettings;
    private final Map<String, Map<String, ApiResource>> served = new ConcurrentHashMap<>();
    private @Nullable Set<JsonNode> unpatched;

    /**
     * @param generated the text of the objects before the user's patches
     * @param fluxOnlySettings settings that the objects lack, and with which Flux has already applied this commit
     */
    DriftDetector(
            LiveCluster live,
            ListedObjects listed,
            BootstrapGuards guards,
            List<ObjectNode> objects,
            String generated,
            List<String> fluxOnlySettings) {
        this.fluxOnlySettings = fluxOnlySettings;
        this.live = live;
        this.guards = guards;
        this.objects = objects;
        this.generated = generated;
        this.listed = listed;
    }

    BootstrapPhase plan() {
        return BootstrapPhase.all(Parallel.map(
                objects,
                object -> unchanged(object)
                        .or(() -> guards.attempt(() -> plan(object.deepCopy())))
                        .orElse(BootstrapPhase.NOTHING)));
    }

    private Optional<BootstrapPhase> unchanged(ObjectNode wanted) {
        return listed.find(wanted).flatMap(found -> {
            var object = new DeclaredFluxObject(live, found.subject(), found.resource(), wanted);
            return Optional.of((ObjectNode) found.json())
                    .filter(object::isPlainlyUnchanged)
                    .map(current -> update(object, current));
        });
    }

    private Optional<ApiResource> served(String apiVersion, String kind) {
        return Optional.ofNullable(served.computeIfAbsent(
                        apiVersion, version -> live.call(client -> client.discover(version, "")))
                .get(kind));
    }

    private BootstrapPhase plan(ObjectNode wanted) {
        String kind = Json.text(wanted, "/kind");
        Optional<ApiResource> known = served(Json.text(wanted, "/apiVersion"), kind);
        ApiResource resource = locate(wanted, known.or(() -> defined(wanted)));
        var subject = new Subject(kind, FluxResources.name(wanted), resource.namespace());
        var object = new DeclaredFluxObject(live, subject, resource, wanted);
        return live.call(client -> client.get(resource, subject.name())
                .map(current -> update(object, current))
                .orElseGet(() -> create(object, known.isPresent())));
    }

    /** The collection of a kind whose definition is among the objects. */
    private Optional<ApiResource> defined(JsonNode object) {
        String apiVersion = Json.text(object, "/apiVersion");
        return objects.stream()
                .map(each -> each.path("spec"))
                .filter(spec -> spec.at("/names/kind").equals(object.path("kind")))
                .filter(spec -> Json.items(spec.path("versions"))
                        .anyMatch(version ->
                                apiVersion.equals(Json.text(spec, "/group") + "/" + Json.text(version, "/name"))))
                .map(spec -> new ApiResource(
                        apiVersion,
                        Json.text(spec, "/names/plural"),
                        Json.text(spec, "/scope").equals("Namespaced") ? "" : null))
                .findFirst();
    }

    private static ApiResource locate(JsonNode object, Optional<ApiResource> kind) {
        Subject subject = FluxResources.subject(Json.text(object, "/kind"), object);
        ApiResource resource = kind.orElseThrow(() -> Failure.invalid(
                subject + " is of a kind that the cluster does not have in " + Json.text(object, "/apiVersion") + ".",
                "Move it out of the folder with Flux's manifests, or install its CRD first."));
        if (resource.namespace() != null && subject.namespace() == null) {
            throw Failure.invalid(subject + " has no namespace.", "Set its metadata.namespace.");
        }
        return resource.namespace() == null ? resource : resource.in(subject.namespace());
    }

    private BootstrapPhase create(DeclaredFluxObject object, boolean kindExists) {
        Subject subject = object.subject();
        ApiResource resource = object.resource();
        ObjectNode wanted = object.wanted();
        guards.requirePermission(live, "create", resource, subject);
        guards.requirePermission(live, "patch", resource, subject);
        boolean asGenerated = isAsGenerated(wanted);
        if (kindExists) {
            validate(resource, wanted, asGenerated);
        }
        Comparison comparison = asGenerated ? Comparison.SAME : object.compare(MissingNode.getInstance(), wanted);
        return BootstrapPhase.of(
                Change.of(subject, Change.Action.CREATE, comparison),
                stage(subject.kind(), resource),
                () -> object.write(Optional.empty(), guards));
    }

    /** Only a run that creates something has to parse the text. */
    private synchronized boolean isAsGenerated(JsonNode object) {
        if (unpatched == null) {
            unpatched = GitFiles.objects(generated);
        }
        return unpatched.contains(object);
    }

    private void validate(ApiResource resource, ObjectNode wanted, boolean asGenerated) {
        try {
            live.kubernetes().dryRun(resource, wanted, DeclaredFluxObject.MANAGER);
        } catch (KubernetesError e) {
            if (e.status() != 404 || !isDeclaredNamespace(resource.namespace())) {
                throw e;
            }
            if (!asGenerated) {
                validateElsewhere(resource, wanted);
            }
        }
    }

    private boolean isDeclaredNamespace(@Nullable String namespace) {
        return objects.stream()
                .anyMatch(object -> Json.text(object, "/kind").equals(FluxResources.NAMESPACE)
                        && FluxResources.name(object).equals(namespace));
    }

    /** Its own namespace does not exist yet, but a dry run in any other finds a faulty patch before it is pushed. */
    private void validateElsewhere(ApiResource resource, ObjectNode wanted) {
        ObjectNode moved = wanted.deepCopy();
        moved.withObjectProperty("metadata").put("namespace", "default");
        try {
            live.kubernetes().dryRun(resource.in("default"), moved, DeclaredFluxObject.MANAGER);
        } catch (KubernetesError e) {
            if (e.status() != 403) {
                throw e;
            }
        }
    }

    private BootstrapPhase update(DeclaredFluxObject object, ObjectNode current) {
        DeclaredFluxObject.Update update = object.predict(current, guards);
        if (update.comparison().differs() && !fluxOnlySettings.isEmpty() && object.isAsFluxAppliedIt(update)) {
            return BootstrapPhase.untouched(
                    object.subject(),
                    "It is left as Flux applied it, because only Flux can apply "
                            + String.join(" and ", fluxOnlySettings) + ".");
        }
        Change change =
                Change.of(object.subject(), Change.Action.toReach(true, update.comparison()), update.comparison());
        return BootstrapPhase.of(
                change, stage(change.kind(), object.resource()), () -> object.write(Optional.of(update), guards));
    }

    private static BootstrapPhase.Stage stage(String kind, ApiResource resource) {
        return switch (kind) {
            case FluxResources.DEFINITION, FluxResources.NAMESPACE -> BootstrapPhase.Stage.DEFINITIONS;
            case "ClusterRoleBinding", "RoleBinding" -> BootstrapPhase.Stage.BINDINGS;
            case FluxResources.DEPLOYMENT -> BootstrapPhase.Stage.CONTROLLERS;
            default ->
                resource.group().matches("[^.]*|.*\\.k8s\\.io")
                        ? BootstrapPhase.Stage.SUPPORT
                        : BootstrapPhase.Stage.CUSTOM_RESOURCES;
        };
    }
}
