package io.jenkins.plugins.gitopsapply.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.render.Labels;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What kustomize-controller writes on the objects that it applies, and what it heeds there. */
final class KustomizeController {
    static final String MANAGER = "kustomize-controller";
    static final String NAME_LABEL = "kustomize.toolkit.fluxcd.io/name";
    static final String NAMESPACE_LABEL = "kustomize.toolkit.fluxcd.io/namespace";

    private static final List<String> NO_PRUNING = List.of(
            "kustomize.toolkit.fluxcd.io/prune: disabled",
            "kustomize.toolkit.fluxcd.io/reconcile: disabled",
            "kustomize.toolkit.fluxcd.io/ssa: Ignore");

    private KustomizeController() {}

    /** The Kustomization that last applied the object. */
    static Optional<Subject> applier(JsonNode object) {
        return Optional.of(Labels.of(object, NAME_LABEL))
                .filter(name -> !name.isEmpty())
                .map(name -> new Subject(Kinds.KUSTOMIZATION, name, Labels.of(object, NAMESPACE_LABEL)));
    }

    /** The label or annotation for which the object is never pruned. */
    static Optional<String> pruningOptOut(JsonNode object) {
        return NO_PRUNING.stream().filter(setting -> has(object, setting)).findFirst();
    }

    private static boolean has(JsonNode object, String setting) {
        return Stream.of("/metadata/labels", "/metadata/annotations")
                .flatMap(field -> object.at(field).properties().stream())
                .anyMatch(entry -> setting.equalsIgnoreCase(
                        entry.getKey() + ": " + entry.getValue().asText()));
    }

    /** Whether deleting this Kustomization deletes what it has applied. */
    static boolean prunesWhenDeleted(JsonNode kustomization) {
        return switch (Json.text(kustomization, "/spec/deletionPolicy")) {
            case "Delete", "WaitForTermination" -> true;
            case "Orphan" -> false;
            default -> kustomization.at("/spec/prune").asBoolean();
        };
    }
}
