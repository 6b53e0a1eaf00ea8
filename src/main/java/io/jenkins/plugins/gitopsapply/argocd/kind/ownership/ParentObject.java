package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.applicationset.ApplicationSetKind;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The ApplicationSet or Application that manages one of Argo CD's objects.
 *
 * @param object a missing node where this credential cannot read it
 */
@Restricted(NoExternalUse.class)
public record ParentObject(Subject subject, JsonNode object) {
    public static final String GROUP = "argoproj.io";

    public static Optional<ParentObject> of(JsonNode live, String kind, ServerInfo server, ArgoCdClient client) {
        return set(live, server)
                .map(set -> new ParentObject(set, findIfVisible(set, ApplicationSetKind.route(set), client)))
                .or(() -> tracking(live, server)
                        .flatMap(name -> ApplicationFinder.named(name, server, client))
                        .map(application ->
                                new ParentObject(ApplicationFinder.subject(application, server), application))
                        // A copied manifest can carry the tracking id of an application that never had it.
                        .filter(parent -> parent.entry(live, kind).isPresent())
                        .findFirst());
    }

    /** A missing node for an object that is absent or hidden, or in a namespace that Argo CD does not serve. */
    public static JsonNode findIfVisible(Subject subject, ApiRoute route, ArgoCdClient client) {
        try {
            return client.get("read " + subject, route);
        } catch (ApiError e) {
            return MissingNode.getInstance();
        }
    }

    /** The applications that an object's tracking annotation and label name, as NAME or NAMESPACE/NAME. */
    public static Stream<String> tracking(JsonNode live, ServerInfo server) {
        return Stream.of(
                        live.at("/metadata/annotations").path(ArgoCdAnnotations.TRACKING),
                        live.at("/metadata/labels").path(server.trackingLabel()))
                .map(value -> value.asText().replaceFirst(":.*", "").replace('_', '/'))
                .filter(name -> !name.isEmpty())
                .distinct();
    }

    /** The ApplicationSet that owns an Application. */
    static Optional<Subject> set(JsonNode live, ServerInfo server) {
        return ApplicationSetState.parentOf(live)
                .map(name -> new Subject(
                        ArgoCdCrds.APPLICATION_SET,
                        name,
                        ApplicationFinder.subject(live, server).namespace()));
    }

    /** The application that the tracking annotation names. Unlike the label, only Argo CD writes it. */
    static Optional<Subject> trackingId(JsonNode live, ServerInfo server) {
        String[] parts = live.at("/metadata/annotations")
                .path(ArgoCdAnnotations.TRACKING)
                .asText()
                .replaceFirst(":.*", "")
                .split("_", 2);
        String namespace = parts.length < 2 || parts[0].equals(server.namespace()) ? null : parts[0];
        return Optional.of(new Subject(ArgoCdCrds.APPLICATION, parts[parts.length - 1], namespace))
                .filter(subject -> !subject.name().isEmpty());
    }

    /** Whether the object is among a parent application's resources, even one that it has not synced yet. */
    public boolean has(JsonNode live, String kind, ServerInfo server) {
        boolean here = Json.text(object, "/spec/destination/server").equals(ServerInfo.IN_CLUSTER)
                || Json.text(object, "/spec/destination/name").equals("in-cluster");
        return entry(live, kind).isPresent()
                && (here || tracking(live, server).anyMatch(subject.qualifiedName()::equals));
    }

    public boolean isSet() {
        return subject.kind().equals(ArgoCdCrds.APPLICATION_SET);
    }

    /** The object's entry among the resources of a parent application. */
    private Optional<JsonNode> entry(JsonNode live, String kind) {
        var id = new ResourceId(GROUP, kind, Json.text(live, "/metadata/namespace"), Json.text(live, "/metadata/name"));
        return Json.items(object.at("/status/resources"))
                .filter(resource -> ResourceId.of(resource).equals(id))
                .findFirst();
    }

    /** Whether the object has left a parent application's source, and is only waiting to be pruned. */
    public boolean dropped(JsonNode live, String kind) {
        return entry(live, kind)
                .filter(resource -> resource.path("requiresPruning").asBoolean())
                .isPresent();
    }

    /** Whether it would undo a change from {@code live} to {@code desired}. */
    public boolean reverts(JsonNode live, JsonNode desired, String kind) {
        if (isSet() ? !new ApplicationSetState(object).mayUpdate() : dropped(live, kind)) {
            return false;
        }
        IgnoredDifferences ignored = ignored(live, kind);
        return !managedPart(ignored.removeFrom(live), kind).equals(managedPart(ignored.removeFrom(desired), kind));
    }

    private IgnoredDifferences ignored(JsonNode live, String kind) {
        return isSet() ? IgnoredDifferences.ofSet(object, live) : IgnoredDifferences.ofApplication(object, kind, live);
    }

    private static JsonNode managedPart(JsonNode object, String kind) {
        JsonNode spec = object.path("spec");
        ObjectNode managedPart = Json.object();
        managedPart.set(
                "metadata",
                SpecNormalizer.withoutZeros(object.path("metadata")).retain("labels", "annotations", "finalizers"));
        if (managedPart.at("/metadata/annotations") instanceof ObjectNode annotations) {
            annotations.remove(OwnershipRecord.ANNOTATION);
        }
        return SpecNormalizer.withoutZeros(managedPart)
                .set(
                        "spec",
                        switch (kind) {
                            case ArgoCdCrds.APPLICATION -> SpecNormalizer.ofApplication(spec);
                            case ArgoCdCrds.APPLICATION_SET -> SpecNormalizer.ofApplicationSet(spec);
                            default -> SpecNormalizer.ofProject(spec);
                        });
    }

    /** Its name, and why a change that it may well allow could not be recognised as one. */
    public String describe(JsonNode live, String kind) {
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
