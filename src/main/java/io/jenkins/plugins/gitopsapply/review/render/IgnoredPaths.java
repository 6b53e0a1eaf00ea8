package io.jenkins.plugins.gitopsapply.review.render;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The paths that are left out of every resource before it is compared. */
@Restricted(NoExternalUse.class)
public final class IgnoredPaths {
    private final List<KeyPath> paths;

    public IgnoredPaths(List<String> texts) {
        this.paths = texts.stream()
                .map(
                        text -> KeyPath.parse(text)
                                .orElseThrow(
                                        () -> Failure.invalid(
                                                "\"" + text + "\" in " + argument("ignore") + " is not a path.",
                                                "Write it like /metadata/labels/helm.sh~1chart or spec.template.spec.containers[*].image.")))
                .toList();
    }

    /** A mapping that this leaves empty is left out too. */
    JsonNode removeFrom(JsonNode resource) {
        JsonNode copy = resource.deepCopy();
        paths.forEach(path -> remove(copy, path));
        return copy;
    }

    private static void remove(JsonNode node, KeyPath path) {
        String step = path.steps().get(0);
        if (node instanceof ArrayNode list) {
            List<Integer> picked = KeyPath.positions(list, step);
            for (int i = picked.size() - 1; i >= 0; i--) {
                if (path.size() == 1) {
                    list.remove(picked.get(i));
                } else {
                    remove(list.get(picked.get(i)), path.skip(1));
                }
            }
        } else if (node instanceof ObjectNode object && object.has(step)) {
            if (path.size() > 1) {
                remove(object.get(step), path.skip(1));
            }
            if (path.size() == 1
                    || (object.get(step).isObject() && object.get(step).isEmpty())) {
                object.remove(step);
            }
        }
    }
}
