package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.ApplicationCheck;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.merge.SpecMerger;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A partial manifest that is merged into a live Application. The ownership record keeps its owner and keys. */
@Restricted(NoExternalUse.class)
public record PartialManifest(DeclaredObject declared) {
    private static final Map<String, String> TOOLS = Map.of("helm", "Helm", "kustomize", "Kustomize");

    /** Checks what the merges would make of the live objects, and throws if any cannot be planned. */
    static void check(List<DeclaredObject> all, Map<Subject, JsonNode> observed, PlanningContext planning) {
        for (DeclaredObject declared : all) {
            JsonNode live = observed.getOrDefault(declared.subject(), MissingNode.getInstance());
            ApplicationFinder.learnSecrets(live, live, planning.context().secrets());
            new PartialManifest(declared).check(live);
        }
        planning.problems().throwIfAny();
    }

    private void check(JsonNode live) {
        Document document = declared.document();
        Problems problems = declared.planning().problems();
        if (live.isMissingNode()) {
            problems.add(
                    document,
                    "/metadata/name",
                    argument("merge") + " needs an existing application, but it does not exist, or is hidden from \""
                            + declared.planning().server().user()
                            + "\". Correct the name, or apply a whole manifest first.");
            return;
        }
        try {
            ObjectNode spec = spec(live);
            new ApplicationCheck(document.withSpec(spec), problems).check();
            checkTool(live, spec.path("source"));
        } catch (Failure e) {
            problems.add(document, "/spec/source", e.explanation().line());
        }
    }

    /** Settings for another tool would make Argo CD render the same folder with that one. */
    private void checkTool(JsonNode live, JsonNode merged) {
        JsonNode source = live.at("/spec/source");
        String used = Json.text(live, "/status/sourceType");
        boolean samePlace = Stream.of("repoURL", "path", "chart")
                .allMatch(key -> source.path(key).equals(merged.path(key)));
        TOOLS.forEach((key, tool) -> {
            if (samePlace && merged.has(key) && !source.has(key) && !used.isEmpty() && !used.equals(tool)) {
                throw Failure.invalid(
                        "its source is of the type " + used + ", which has no " + tool + " settings.",
                        "Use " + argument("image") + " for a Kustomize source, and " + argument("helmParameters")
                                + " for a Helm source.");
            }
        });
    }

    private ObjectNode spec(JsonNode live) {
        return SpecMerger.ofSpec(live.path("spec"), declared.document().tree().path("spec"));
    }

    public DeclaredObject.Draft over(JsonNode live) {
        if (live.isMissingNode()) {
            throw new Failure(
                    declared.subject() + " was deleted after the plan was made.", "Apply a whole manifest first.");
        }
        Document document = declared.document();
        ObjectNode object = Json.object();
        ObjectNode metadata = OwnershipRecord.NONE.replace(
                live.path("metadata"), document.tree().path("metadata"));
        Stream.of("name", "namespace")
                .forEach(key -> metadata.set(key, live.path("metadata").path(key)));
        object.set("metadata", metadata);
        object.set("spec", spec(live));
        declared.planning().ignore().forEach(rule -> rule.keepLive(object, live));

        OwnershipRecord recorded = OwnershipRecord.recordedOn(live).orElse(OwnershipRecord.NONE);
        OwnershipRecord record =
                recorded.plus(new OwnershipRecord(null, List.of(), List.of(), List.of(), secretLeaves(object)));
        if (!record.equals(recorded)) {
            metadata.withObjectProperty("annotations").put(OwnershipRecord.ANNOTATION, record.text());
        }
        return declared.draft(live, object, declared.ownership().plus(record));
    }

    /** Found by value, since a merge may put a value elsewhere than the manifest has it. */
    private List<String> secretLeaves(JsonNode object) {
        Document document = declared.document();
        List<JsonNode> values =
                document.secretPointers().stream().map(document.tree()::at).toList();
        return Leaves.of(object).entrySet().stream()
                .filter(leaf -> values.contains(leaf.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
