package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Field;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What becomes of a set's Applications: as notes for people, as fields for the digest, and as fates for other kinds. */
final class ChildListing {
    private static final int MOST_NAMED = 50;

    private final Planning planning;
    private final Map<String, Field> fields = new TreeMap<>();
    private final Map<String, String> notes = new TreeMap<>();

    ChildListing(Planning planning) {
        this.planning = planning;
    }

    void create(JsonNode generated) {
        add(generated, generated, "create", "Creates %s.");
    }

    void update(JsonNode generated) {
        add(generated, generated, "update", "Updates %s.");
    }

    void takeOver(JsonNode generated) {
        add(generated, generated, "take-over", "Takes over the existing %s, and replaces its spec.");
    }

    void delete(JsonNode child) {
        add(
                child,
                MissingNode.getInstance(),
                "delete",
                ApplicationDeletion.cascades(child)
                        ? "Deletes %s and its resources."
                        : "Deletes %s, and leaves its resources running.");
    }

    private void add(JsonNode application, JsonNode fate, String word, String note) {
        Subject subject = Applications.subject(application, planning.server());
        String name = planning.context().secrets().mask(subject.qualifiedName());
        planning.fates().put(subject, fate);
        fields.put(
                name, new Field(Json.pointer("/applications", name), NullNode.getInstance(), TextNode.valueOf(word)));
        // Deletions come first, so that a long list does not hide them.
        notes.put(
                (fate.isMissingNode() ? "1" : "2") + name,
                note.replace("%s", new Subject(Crds.APPLICATION, name, null).toString()));
    }

    Change addTo(Change change) {
        Change listed =
                change.withNotes(notes.values().stream().limit(MOST_NAMED).toList());
        for (Field field : fields.values()) {
            listed = listed.withField(field);
        }
        return notes.size() <= MOST_NAMED
                ? listed
                : listed.withNotes(List.of("And " + (notes.size() - MOST_NAMED) + " more, which report.json lists."));
    }
}
