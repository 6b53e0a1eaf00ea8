package io.jenkins.plugins.gitopsapply.argocd.schema;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A part of an object that another writer owns: once the object exists, its live value wins, absent or not. Written as
 * {@code /spec/sources/0/helm/parameters[name=image.tag]} or {@code spec.sources[*].targetRevision}.
 */
@Restricted(NoExternalUse.class)
public final class IgnoreRule {
    private static final Pattern IGNORABLE =
            Pattern.compile("spec( .+)?|metadata (labels|annotations|finalizers)( .+)?");

    private final String text;
    private final List<String> steps;

    public IgnoreRule(String text) {
        this.text = text;
        steps = KeyPath.parse(text).orElse(KeyPath.ROOT).steps();
        if (!IGNORABLE.matcher(String.join(" ", steps)).matches()) {
            throw Failure.invalid(
                    "The path \"" + text + "\" in " + argument("ignore")
                            + " is not a path into spec, labels, annotations or finalizers.",
                    "Write it like /spec/source/helm/parameters[name=image.tag].");
        }
    }

    /** Why no object of this type can have this path, if that is so. */
    public Optional<String> problem(SchemaType root) {
        SchemaType type = root;
        for (String step : steps) {
            Optional<SchemaType> next = type.child(step);
            if (type.shape() == SchemaType.Shape.LIST && !step.matches("name=.*|\\d{1,9}|\\*")) {
                return Optional.of("The path \"" + text + "\" in " + argument("ignore")
                        + " must pick a list's item before \"" + step + "\". Use [0], [*] or [name=…].");
            }
            if (next.isEmpty()) {
                return Optional.of("The path \"" + text + "\" in " + argument("ignore") + " has the unknown field \""
                        + step + "\". "
                        + (type.fields().isEmpty()
                                ? "End the path before it."
                                : NameSuggestions.suggest(step, type.fields())));
            }
            type = next.get();
        }
        return Optional.empty();
    }

    /** Makes {@code desired} agree with {@code live} at this path. */
    public void keepLive(ObjectNode desired, JsonNode live) {
        overlay(desired, live, 0);
    }

    /** Removes this path from an object. */
    public void erase(ObjectNode object) {
        overlay(object, MissingNode.getInstance(), 0);
    }

    /** Returns what should stand in place of {@code desired}: a missing node for nothing. */
    private JsonNode overlay(JsonNode desired, JsonNode live, int depth) {
        if (depth == steps.size()) {
            return live.deepCopy();
        }
        String step = steps.get(depth);
        if (desired.isArray() || live.isArray()) {
            ArrayNode list = desired instanceof ArrayNode array ? array : Json.array();
            overlayItems(list, live, depth);
            return list.isEmpty() && desired.isMissingNode() ? desired : list;
        }
        JsonNode value = overlay(desired.path(step), live.path(step), depth + 1);
        if (value.isMissingNode()) {
            return desired instanceof ObjectNode object ? object.without(step) : desired;
        }
        return (desired instanceof ObjectNode object ? object : Json.object()).set(step, value);
    }

    private void overlayItems(ArrayNode desired, JsonNode live, int depth) {
        String step = steps.get(depth);
        boolean last = depth == steps.size() - 1;
        if (step.equals("*") && last) {
            desired.removeAll().addAll(Json.items(live.deepCopy()).toList());
        } else if (step.equals("*")) {
            int paired = live.isMissingNode() ? desired.size() : Math.min(desired.size(), live.size());
            IntStream.range(0, paired).forEach(i -> overlay(desired.get(i), live.path(i), depth + 1));
        } else {
            int desiredIndex = index(desired, step);
            int liveIndex = index(live, step);
            if (last && desiredIndex >= 0) {
                desired.remove(desiredIndex);
            }
            if (last && liveIndex >= 0) {
                desired.insert(liveIndex, live.get(liveIndex).<JsonNode>deepCopy());
            }
            if (!last && desiredIndex >= 0 && (liveIndex >= 0 || live.isMissingNode())) {
                overlay(desired.get(desiredIndex), live.path(liveIndex), depth + 1);
            }
        }
    }

    private static int index(JsonNode list, String step) {
        return IntStream.range(0, list.size())
                .filter(i -> step.equals(Integer.toString(i)) || step.equals(KeyPath.BY_NAME + name(list.path(i))))
                .findFirst()
                .orElse(-1);
    }

    /** An item's name: its {@code name} field or, for a Kustomize image, the image that it overrides. */
    public static String name(JsonNode item) {
        return item.isTextual()
                ? item.asText().replaceFirst("[=@].*", "").replaceFirst(":[^/]*$", "")
                : item.path("name").asText();
    }
}
