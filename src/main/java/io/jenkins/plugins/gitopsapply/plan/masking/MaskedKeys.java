package io.jenkins.plugins.gitopsapply.plan.masking;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Masks the secrets in the keys of trees. Keys that differ still do, so that no entry takes another's place. */
@Restricted(NoExternalUse.class)
public final class MaskedKeys {
    private final Secrets secrets;
    private final Map<String, String> shown = new HashMap<>();
    private final Set<String> taken = new HashSet<>();

    public MaskedKeys(Secrets secrets) {
        this.secrets = secrets;
    }

    public JsonNode inTree(JsonNode node) {
        if (node.isArray()) {
            return Json.mapItems(node, this::inTree);
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode copy = Json.object();
        node.properties().forEach(entry -> copy.set(key(entry.getKey()), inTree(entry.getValue())));
        return copy;
    }

    public FieldChange inField(FieldChange field) {
        String path = "";
        for (JsonPointer step = JsonPointer.compile(field.path()); !step.matches(); step = step.tail()) {
            path = Json.pointer(path, key(step.getMatchingProperty()));
        }
        return new FieldChange(path, inTree(field.before()), inTree(field.after()));
    }

    private String key(String key) {
        return shown.computeIfAbsent(key, first -> {
            String masked = secrets.maskName(key);
            String unique = masked;
            for (int n = 2; !masked.equals(key) && !taken.add(unique); n++) {
                unique = masked + " " + n;
            }
            return unique;
        });
    }
}
