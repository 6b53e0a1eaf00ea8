package io.jenkins.plugins.gitopsapply.flux;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.render.Labels;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Resource;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Plans the removal of Flux. What it deployed keeps running. */
final class Uninstall {
    private static final String FLUX = Labels.PART_OF + "=flux";
    private static final String FINALIZER = "finalizers.fluxcd.io";
    private static final String RBAC = "rbac.authorization.k8s.io/v1";

    private final FluxBootstrap request;
    private final LiveCluster live;
    private final Context context;
    private final String namespace;
    private final Guards guards;
    private final List<Removal> removals = new ArrayList<>();

    Uninstall(FluxBootstrap request, LiveCluster live, Context context) {
        this.request = request;
        this.live = live;
        this.context = context;
        this.namespace = request.installation().namespace();
        this.guards = new Guards(request.choices().adopt());
    }

    Proposal propose() {
        live.greet();
        guards.requireSameOrigin(
                Origin.live(live, namespace),
                new Origin(
                        namespace,
                        request.pull().address(request.remote()).toString(),
                        request.commits().branch(),
                        Optional.of(request.sync().path())));
        String own = FLUX + "," + Labels.INSTANCE + "=" + namespace;
        Step all = Step.all(List.of(
                controllers(),
                labelled("Service", Resource.of("v1", "services").in(namespace), FLUX),
                labelled("ServiceAccount", Resource.of("v1", "serviceaccounts").in(namespace), FLUX),
                labelled("ResourceQuota", Resource.of("v1", "resourcequotas").in(namespace), FLUX),
                labelled(
                        "NetworkPolicy",
                        Resource.of("networking.k8s.io/v1", "networkpolicies").in(namespace),
                        FLUX),
                labelled("ClusterRoleBinding", Resource.of(RBAC, "clusterrolebindings"), own),
                labelled("ClusterRole", Resource.of(RBAC, "clusterroles"), own),
                definitions(),
                ownNamespace(),
                files()));
        return new Proposal(
                Plan.of(
                        request.target(live),
                        List.of("no Flux in " + request.sync().folder(namespace)),
                        all.changes()),
                guards.refusal(),
                all.writes(),
                () -> request.choices().waits() && !removals.isEmpty()
                        ? Optional.of(Json.tree(removals))
                        : Optional.empty());
    }

    /** A controller that is still shutting down would put its finalizers back, and then prune. */
    private Step controllers() {
        Resource deployments = Kinds.DEPLOYMENTS.in(namespace);
        List<Change> changes = live.list(deployments, FLUX).stream()
                .map(each -> deletion(Kinds.DEPLOYMENT, deployments, each))
                .toList();
        Runnable action = () -> {
            changes.forEach(change -> live.run(client -> client.delete(deployments, change.name())));
            live.await(
                    "The Pods of Flux's controllers have not stopped",
                    () -> live.list(Kinds.PODS.in(namespace), FLUX).stream()
                            .allMatch(pod -> Json.text(pod, "/status/phase").matches("Succeeded|Failed")));
        };
        // A repeated destroy has no Deployment left, but must wait all the same.
        List<Subject> subjects = changes.stream().map(Change::subject).toList();
        return new Step(changes, List.of(Step.Stage.REMOVE_CONTROLLERS.write(subjects, action)));
    }

    private Step labelled(String kind, Resource resource, String selector) {
        return Step.all(live.list(resource, selector).stream()
                .map(object -> Step.of(
                        deletion(kind, resource, object), Step.Stage.REMOVE_OBJECTS, () -> delete(resource, object)))
                .toList());
    }

    /** The definitions stay as long as a Flux in another namespace uses them. */
    private Step definitions() {
        Optional<String> neighbour = live.list(Kinds.DEPLOYMENTS, FLUX).stream()
                .map(deployment -> Json.text(deployment, "/metadata/namespace"))
                .filter(other -> !other.equals(namespace))
                .findFirst();
        neighbour.ifPresent(other ->
                context.log().print("Flux's definitions are kept for the Flux in the namespace " + other + "."));
        return Step.all(live.list(Kinds.DEFINITIONS, FLUX).stream()
                .map(definition -> definition(definition, neighbour.isPresent()))
                .toList());
    }

    private Step definition(JsonNode definition, boolean shared) {
        String version = Json.items(definition.at("/spec/versions"))
                .filter(each -> each.path("storage").asBoolean())
                .map(each -> Json.text(each, "/name"))
                .collect(joining());
        var kind = new Resource(
                Json.text(definition, "/spec/group") + "/" + version,
                Json.text(definition, "/spec/names/plural"),
                shared ? namespace : null);
        var changes = new ArrayList<Change>();
        live.list(kind, "")
                .forEach(object -> changes.add(
                        deletion(Json.text(definition, "/spec/names/kind"), holding(kind, object), object)));
        if (!shared) {
            changes.add(deletion(Kinds.DEFINITION, Kinds.DEFINITIONS, definition));
        }
        return Step.of(changes, Step.Stage.REMOVE_OBJECTS, () -> {
            live.run(client -> client.list(kind, "").forEach(object -> release(client, holding(kind, object), object)));
            if (!shared) {
                delete(Kinds.DEFINITIONS, definition);
            }
        });
    }

    private static Resource holding(Resource kind, JsonNode object) {
        return kind.in(object.at("/metadata/namespace").textValue());
    }

    /** Takes off Flux's finalizer, and no one else's, then deletes. */
    private static void release(Kubernetes client, Resource resource, JsonNode object) {
        var finalizers = new ArrayList<>(Json.strings(object.at("/metadata/finalizers")));
        if (finalizers.remove(FINALIZER)) {
            ObjectNode patch = Json.object();
            patch.putObject("metadata")
                    .put("resourceVersion", Json.text(object, "/metadata/resourceVersion"))
                    .set("finalizers", Json.tree(finalizers));
            client.patch(resource, Kinds.name(object), patch);
        }
        client.delete(resource, Kinds.name(object));
    }

    private Step ownNamespace() {
        JsonNode object = live.get(Kinds.NAMESPACES, namespace);
        if (request.choices().keepNamespace()
                || !Labels.of(object, Labels.PART_OF).equals("flux")) {
            return Step.NOTHING;
        }
        Change change = deletion("Namespace", Kinds.NAMESPACES, object)
                .withNotes(List.of("All that is in it goes too. Workloads in other namespaces keep running."));
        return Step.of(change, Step.Stage.REMOVE_NAMESPACE, () -> delete(Kinds.NAMESPACES, object));
    }

    private Step files() {
        if (request.choices().keepGitFiles()) {
            return Step.NOTHING;
        }
        Sync sync = request.sync();
        return new Publication(
                        new ClusterSecrets(request, live).pinned(request.remote()),
                        request.commits(),
                        branch -> new GitFiles(branch, sync.folder(namespace)).uninstall(sync.kustomization()),
                        context)
                .step(Step.Stage.REMOVE_FILES, "Remove Flux from ./" + sync.path());
    }

    private Change deletion(String kind, Resource resource, JsonNode object) {
        Subject subject = Kinds.subject(kind, object);
        guards.checkOwner(subject, object);
        guards.requireRight(live, "delete", resource, subject);
        if (List.of(Kinds.DEFINITION, "Namespace").contains(kind)) {
            removals.add(new Removal(subject, resource));
        }
        return Change.of(subject, Change.Action.DELETE, Comparison.SAME);
    }

    private void delete(Resource resource, JsonNode object) {
        live.run(client -> client.delete(resource, Kinds.name(object)));
    }
}
