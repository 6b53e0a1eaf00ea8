package io.jenkins.plugins.gitopsapply.flux.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.render.FluxLabels;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What kustomize-controller writes on the objects that it applies, and what it reads from them. */
@Restricted(NoExternalUse.class)
public final class KustomizeController {
    static final String MANAGER = "kustomize-controller";
    static final String NAME_LABEL = "kustomize.toolkit.fluxcd.io/name";
    static final String NAMESPACE_LABEL = "kustomize.toolkit.fluxcd.io/namespace";

    private static final List<String> NO_PRUNING = List.of(
            "kustomize.toolkit.fluxcd.io/prune: disabled",
            "kustomize.toolkit.fluxcd.io/reconcile: disabled",
            "kustomize.toolkit.fluxcd.io/ssa: Ignore");

    private KustomizeController() {}

    /** The Kustomization that last applied the object. */
    public static Optional<Subject> applier(JsonNode object) {
        return Optional.of(FluxLabels.of(object, NAME_LABEL))
                .filter(name -> !name.isEmpty())
                .map(name -> new Subject(FluxResources.KUSTOMIZATION, name, FluxLabels.of(object, NAMESPACE_LABEL)));
    }

    /** The label or annotation for which the object is never pruned. */
    public static Optional<String> pruningOptOut(JsonNode object) {
        return NO_PRUNING.stream().filter(setting -> has(object, setting)).findFirst();
    }

    private static boolean has(JsonNode object, String setting) {
        return Stream.of("/metadata/labels", "/metadata/annotations")
                .flatMap(field -> object.at(field).properties().stream())
                .anyMatch(entry -> setting.equalsIgnoreCase(
                        entry.getKey() + ": " + entry.getValue().asText()));
    }

    /** Whether deleting this Kustomization deletes what it has applied. */
    public static boolean prunesWhenDeleted(JsonNode kustomization) {
        return switch (Json.text(kustomization, "/spec/deletionPolicy")) {
            case "Delete", "WaitForTermination" -> true;
            case "Orphan" -> false;
            default -> kustomization.at("/spec/prune").asBoolean();
        };
    }
}
