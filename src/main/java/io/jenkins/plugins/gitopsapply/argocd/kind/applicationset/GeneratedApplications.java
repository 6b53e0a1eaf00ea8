package io.jenkins.plugins.gitopsapply.argocd.kind.applicationset;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.CascadeEffects;
import io.jenkins.plugins.gitopsapply.argocd.kind.prediction.PlannedApplication;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What becomes of a set's Applications: as notes for people, as fields for the digest, and as final states for other kinds. */
final class GeneratedApplications {
    private static final int MOST_NAMED = 50;

    private final DeclaredObject set;
    private final PlanningContext planning;
    private final Map<String, FieldChange> fields = new TreeMap<>();
    private final Map<String, String> notes = new TreeMap<>();
    private final List<JsonNode> deleted = new ArrayList<>();
    private @Nullable CascadeEffects cascade;

    GeneratedApplications(DeclaredObject set) {
        this.set = set;
        this.planning = set.planning();
    }

    /** The fields of a set's change that stand for an Application which it deletes or takes over. */
    static List<FieldChange> losses(Change change) {
        return change.fields().stream()
                .filter(field -> field.path().startsWith("/applications/")
                        && field.after().asText().matches("delete|take-over"))
                .toList();
    }

    boolean isEmpty() {
        return fields.isEmpty();
    }

    void create(JsonNode generated) {
        add(MissingNode.getInstance(), generated, "create", "Creates %s.");
    }

    void update(JsonNode live, JsonNode generated) {
        add(live, generated, "update", "Updates %s.");
    }

    void takeOver(JsonNode live, JsonNode generated) {
        add(live, generated, "take-over", "Takes over the existing %s, and replaces its spec.");
    }

    void delete(JsonNode child) {
        deleted.add(child);
        addField(child, "delete");
    }

    private void add(JsonNode live, JsonNode generated, String word, String note) {
        planning.planned()
                .add(new PlannedApplication(
                        set.document(),
                        ApplicationFinder.id(generated, planning.server()),
                        live,
                        generated.path("spec"),
                        false));
        planning.finalStates().put(ApplicationFinder.subject(generated, planning.server()), generated);
        String name = addField(generated, word);
        notes.put(name, note.replace("%s", new Subject(ArgoCdCrds.APPLICATION, name, null).toString()));
    }

    private String addField(JsonNode application, String word) {
        String name = planning.context()
                .secrets()
                .mask(ApplicationFinder.subject(application, planning.server()).qualifiedName());
        fields.put(
                name,
                new FieldChange(Json.pointer("/applications", name), NullNode.getInstance(), TextNode.valueOf(word)));
        return name;
    }

    /** What is deleted with the deleted ones, once they have all been added. */
    CascadeEffects cascade() {
        if (cascade == null) {
            cascade = CascadeEffects.ofChildren(deleted, planning);
        }
        return cascade;
    }

    Change addTo(Change change) {
        Change listed = cascade()
                .addTo(change, set)
                .withNotes(ShortList.asLines(notes.values(), MOST_NAMED, note -> note, ", which report.json lists"));
        for (FieldChange field : fields.values()) {
            listed = listed.withField(field);
        }
        return listed;
    }
}
