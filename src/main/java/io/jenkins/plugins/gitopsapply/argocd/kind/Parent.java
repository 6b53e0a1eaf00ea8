package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.client.Marks;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The ApplicationSet or Application that manages one of Argo CD's objects.
 *
 * @param object a missing node where this credential cannot read it
 */
record Parent(Subject subject, JsonNode object) {
    static final String GROUP = "argoproj.io";

    static Optional<Parent> of(JsonNode live, String kind, Server server, Client client) {
        return set(live, server)
                .map(set -> new Parent(set, findIfVisible(set, ApplicationSetKind.route(set), client)))
                .or(() -> tracking(live, server)
                        .flatMap(name -> Applications.named(name, server, client))
                        .map(application -> new Parent(Applications.subject(application, server), application))
                        // A copied manifest can carry the mark of an application that never had it.
                        .filter(parent -> parent.entry(live, kind).isPresent())
                        .findFirst());
    }

    /** A missing node for an object that is absent or hidden, or in a namespace that Argo CD does not serve. */
    static JsonNode findIfVisible(Subject subject, Route route, Client client) {
        try {
            return client.get("read " + subject, route);
        } catch (ApiError e) {
            return MissingNode.getInstance();
        }
    }

    /** The applications that an object's tracking marks name, as NAME or NAMESPACE/NAME. */
    static Stream<String> tracking(JsonNode live, Server server) {
        return Stream.of(
                        live.at("/metadata/annotations").path(Marks.TRACKING),
                        live.at("/metadata/labels").path(server.trackingLabel()))
                .map(mark -> mark.asText().replaceFirst(":.*", "").replace('_', '/'))
                .filter(name -> !name.isEmpty())
                .distinct();
    }

    /** The set that holds an Application. */
    static Optional<Subject> set(JsonNode live, Server server) {
        return ApplicationSetState.parentOf(live)
                .map(name -> new Subject(
                        Crds.APPLICATION_SET,
                        name,
                        Applications.subject(live, server).namespace()));
    }

    /** The application that the tracking annotation names. Unlike the label, only Argo CD writes it. */
    static Optional<Subject> trackingId(JsonNode live, Server server) {
        String[] parts = live.at("/metadata/annotations")
                .path(Marks.TRACKING)
                .asText()
                .replaceFirst(":.*", "")
                .split("_", 2);
        String namespace = parts.length < 2 || parts[0].equals(server.namespace()) ? null : parts[0];
        return Optional.of(new Subject(Crds.APPLICATION, parts[parts.length - 1], namespace))
                .filter(subject -> !subject.name().isEmpty());
    }

    /** Whether the object is among a parent application's resources, even one that it has not synced yet. */
    boolean has(JsonNode live, String kind, Server server) {
        boolean here = Json.text(object, "/spec/destination/server").equals(Server.IN_CLUSTER)
                || Json.text(object, "/spec/destination/name").equals("in-cluster");
        return entry(live, kind).isPresent()
                && (here || tracking(live, server).anyMatch(subject.qualifiedName()::equals));
    }

    boolean isSet() {
        return subject.kind().equals(Crds.APPLICATION_SET);
    }

    /** The object's entry among the resources of a parent application. */
    private Optional<JsonNode> entry(JsonNode live, String kind) {
        var id = new ResourceId(GROUP, kind, Json.text(live, "/metadata/namespace"), Json.text(live, "/metadata/name"));
        return Json.items(object.at("/status/resources"))
                .filter(resource -> ResourceId.of(resource).equals(id))
                .findFirst();
    }

    /** Whether the object has left a parent application's source, and is only waiting to be pruned. */
    boolean dropped(JsonNode live, String kind) {
        return entry(live, kind)
                .filter(resource -> resource.path("requiresPruning").asBoolean())
                .isPresent();
    }

    /** Whether it would undo a change from {@code live} to {@code desired}. */
    boolean reverts(JsonNode live, JsonNode desired, String kind) {
        if (isSet() ? !new ApplicationSetState(object).mayUpdate() : dropped(live, kind)) {
            return false;
        }
        IgnoredDifferences ignored = ignored(live, kind);
        return !governed(ignored.removeFrom(live), kind).equals(governed(ignored.removeFrom(desired), kind));
    }

    private IgnoredDifferences ignored(JsonNode live, String kind) {
        return isSet() ? IgnoredDifferences.ofSet(object, live) : IgnoredDifferences.ofApplication(object, kind, live);
    }

    private static JsonNode governed(JsonNode object, String kind) {
        JsonNode spec = object.path("spec");
        ObjectNode governed = Json.object();
        governed.set(
                "metadata",
                Meaning.withoutZeros(object.path("metadata")).retain("labels", "annotations", "finalizers"));
        if (governed.at("/metadata/annotations") instanceof ObjectNode annotations) {
            annotations.remove(Ownership.ANNOTATION);
        }
        return Meaning.withoutZeros(governed)
                .set(
                        "spec",
                        switch (kind) {
                            case Crds.APPLICATION -> Meaning.ofApplication(spec);
                            case Crds.APPLICATION_SET -> Meaning.ofApplicationSet(spec);
                            default -> Meaning.ofProject(spec);
                        });
    }

    /** Its name, and why a change that it may well allow could not be recognised as one. */
    String describe(JsonNode live, String kind) {
        if (object.isMissingNode()) {
            return this + " (whose ignoreApplicationDifferences this credential may not read)";
        }
        return this
                + ignored(live, kind).unreadable().stream()
                        .findFirst()
                        .map(expression -> " (whose jq expression " + expression + " cannot be evaluated here)")
                        .orElse("");
    }

    @Override
    public String toString() {
        return (isSet() ? "" : "the parent ") + subject;
    }
}
