package io.jenkins.plugins.gitopsapply.flux.cluster;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.bootstrap.BootstrapGuards;
import io.jenkins.plugins.gitopsapply.flux.render.FluxLabels;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One object of Flux's folder: what applying it would change, and the apply that changes nothing else. */
@Restricted(NoExternalUse.class)
public record DeclaredFluxObject(LiveCluster live, Subject subject, ApiResource resource, ObjectNode wanted) {
    public static final String MANAGER = "flux";

    private static final List<String> SERVER_FIELDS =
            List.of("managedFields", "resourceVersion", "generation", "uid", "creationTimestamp");

    /** An apply ignores the version where it creates, and no object that exists has this one. */
    private static final String ONLY_CREATE = "1";

    public Update predict(ObjectNode current, BootstrapGuards guards) {
        guards.requireNotTerminating(subject, current);
        boolean removesManagedBy = guards.checkOwner(subject, current)
                && FluxLabels.of(wanted, FluxLabels.MANAGED_BY).isEmpty();
        ObjectNode applied = toApplyOver(current);
        if ((isDefinition() && !guards.keepsStoredVersions(subject, current, applied))
                || (!removesManagedBy && isPlainlyUnchanged(current))) {
            return new Update(current, applied, Comparison.SAME, false);
        }
        var shared = new SharedFields(resource, current, applied);
        ObjectNode predicted = shared.any()
                ? shared.predict(live.kubernetes(), resource)
                : live.kubernetes().dryRun(resource, applied, MANAGER);
        if (removesManagedBy) {
            predicted.withObject("/metadata/labels").remove(FluxLabels.MANAGED_BY);
        }
        Comparison comparison = compare(withoutServerFields(current), withoutServerFields(predicted));
        if (comparison.differs() && !Metadata.preconditions(current).equals(Metadata.preconditions(predicted))) {
            throw new TransientFailure(
                    subject + " changed while it was being compared.", "Find out which program keeps changing it.");
        }
        return new Update(current, applied, comparison, removesManagedBy);
    }

    private boolean isDefinition() {
        return subject.kind().equals(FluxResources.DEFINITION);
    }

    /** Two installations in one cluster share the definitions, and would keep relabelling them. */
    private ObjectNode toApplyOver(JsonNode current) {
        String instance = FluxLabels.of(current, FluxLabels.INSTANCE);
        if (!isDefinition()
                || instance.isEmpty()
                || FluxLabels.of(wanted, FluxLabels.INSTANCE).isEmpty()) {
            return wanted;
        }
        ObjectNode applied = Json.object().setAll(wanted);
        applied.set("metadata", wanted.path("metadata").deepCopy());
        applied.withObject("/metadata/labels").put(FluxLabels.INSTANCE, instance);
        return applied;
    }

    /** Whether it takes no dry run to see that an apply would change nothing. */
    public boolean isPlainlyUnchanged(ObjectNode current) {
        return isDefinition()
                ? isUnchangedCrd(current, toApplyOver(current))
                : AppliedFields.areAsDeclared(wanted, current);
    }

    /** Avoids the slowest dry runs: the server adds only one default to a CRD, and Flux two labels. */
    private static boolean isUnchangedCrd(ObjectNode definition, ObjectNode wanted) {
        ObjectNode bare = Json.object()
                .put("apiVersion", FluxResources.DEFINITIONS.apiVersion())
                .put("kind", FluxResources.DEFINITION);
        bare.set("metadata", definition.path("metadata").deepCopy());
        bare.withObjectProperty("metadata").remove(SERVER_FIELDS);
        definition
                .path("spec")
                .properties()
                .forEach(field -> bare.withObjectProperty("spec").set(field.getKey(), field.getValue()));
        bare.withObject("/metadata/labels")
                .remove(List.of(KustomizeController.NAME_LABEL, KustomizeController.NAMESPACE_LABEL));
        if (Json.text(bare, "/spec/conversion/strategy").equals("None")) {
            bare.withObjectProperty("spec").remove("conversion");
        }
        return bare.equals(wanted);
    }

    /** Whether every field that differs has the value that kustomize-controller applied, and none is to be removed. */
    public boolean isAsFluxAppliedIt(Update update) {
        ObjectNode current = update.current();
        JsonNode owned = SharedFields.appliedBy(KustomizeController.MANAGER, current);
        return update.comparison().fields().stream()
                        .allMatch(field -> SharedFields.owns(owned, current, JsonPointer.compile(field.path())))
                && !new SharedFields(resource, current, update.applied()).any();
    }

    public Comparison compare(JsonNode before, JsonNode after) {
        return Comparison.of(before, after, live.context().secrets(), Set.of());
    }

    private static ObjectNode withoutServerFields(ObjectNode object) {
        ObjectNode copy = object.deepCopy();
        copy.remove("status");
        copy.withObjectProperty("metadata").remove(SERVER_FIELDS);
        return copy;
    }

    /** @param planned empty where the plan saw no such object */
    public void write(Optional<Update> planned, BootstrapGuards guards) {
        live.run(client -> client.get(resource, subject.name())
                .ifPresentOrElse(current -> update(client, replan(current, planned, guards)), () -> {
                    if (planned.isPresent()) {
                        throw BootstrapGuards.changedSincePlan(subject, "deleted", List.of());
                    }
                    apply(client, wanted, Json.object().put("resourceVersion", ONLY_CREATE));
                }));
        if (subject.kind().equals(FluxResources.DEFINITION)) {
            live.await(
                    "Waiting for Flux's CRDs to be established",
                    () -> Conditions.holds(live.get(resource, subject.name()), "Established"));
        }
    }

    /** Controllers write status all the time, and Flux may have applied the commit first. Neither is a conflict. */
    private Update replan(ObjectNode current, Optional<Update> planned, BootstrapGuards guards) {
        if (planned.isPresent()) {
            JsonNode seen = planned.get().current();
            if (Metadata.preconditions(seen).equals(Metadata.preconditions(current))) {
                return planned.get();
            }
            if (!seen.at("/metadata/uid").equals(current.at("/metadata/uid"))) {
                throw BootstrapGuards.changedSincePlan(subject, "replaced", List.of());
            }
        }
        Update now = guards.recheck(again -> predict(current, again));
        List<FieldChange> shown =
                planned.map(update -> update.comparison().fields()).orElse(List.of());
        List<String> unplanned = now.comparison().fields().stream()
                .filter(field -> !shown.contains(field))
                .map(field -> "The apply would now change " + Document.dotted(field.path()) + ".")
                .toList();
        if (!unplanned.isEmpty()) {
            throw BootstrapGuards.changedSincePlan(subject, planned.isPresent() ? "changed" : "created", unplanned);
        }
        return now;
    }

    private void update(Kubernetes client, Update update) {
        if (!update.comparison().differs()) {
            return;
        }
        var shared = new SharedFields(resource, update.current(), update.applied());
        JsonNode released = shared.any() ? patchMetadata(client, shared.release(update.current())) : update.current();
        JsonNode applied = apply(client, update.applied(), Metadata.preconditions(released));
        if (update.removesManagedBy()) {
            patchMetadata(
                    client,
                    Metadata.preconditions(applied).set("labels", Json.object().putNull(FluxLabels.MANAGED_BY)));
        }
    }

    private JsonNode apply(Kubernetes client, ObjectNode object, ObjectNode preconditions) {
        ObjectNode guarded = object.deepCopy();
        guarded.withObjectProperty("metadata").setAll(preconditions);
        return client.apply(resource, guarded, MANAGER);
    }

    private JsonNode patchMetadata(Kubernetes client, JsonNode metadata) {
        return client.patch(resource, subject.name(), Json.object().set("metadata", metadata))
                .orElseThrow(() -> BootstrapGuards.changedSincePlan(subject, "deleted", List.of()));
    }

    /** @param removesManagedBy whether the label of the tool that installed it is to be removed */
    public record Update(ObjectNode current, ObjectNode applied, Comparison comparison, boolean removesManagedBy) {}
}
