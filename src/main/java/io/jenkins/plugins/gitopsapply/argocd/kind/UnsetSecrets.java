package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** How a plan treats the secret variables that were named without values. */
@Restricted(NoExternalUse.class)
public final class UnsetSecrets {
    private UnsetSecrets() {}

    /** Assumes that they have not changed: a live value stays where the text around the variables is the same. */
    static void keepLive(ObjectNode object, JsonNode live) {
        Map<String, JsonNode> liveLeaves = Leaves.of(live);
        Json.scalars(object).forEach((pointer, value) -> {
            JsonNode old = Variables.lacksValue(value.asText()) ? liveLeaves.get(Leaves.name(object, pointer)) : null;
            if (old != null && fits(old.asText(), value.asText())) {
                JsonPointer place = JsonPointer.compile(pointer);
                JsonNode parent = object.at(place.head());
                if (parent instanceof ObjectNode mapping) {
                    mapping.set(place.last().getMatchingProperty(), old);
                } else if (parent instanceof ArrayNode list) {
                    list.set(place.last().getMatchingIndex(), old);
                }
            }
        });
    }

    private static boolean fits(String live, String declared) {
        return live.matches(Stream.of(declared.split(Variables.NO_VALUE, -1))
                .map(Pattern::quote)
                .collect(joining(".+", "(?s)", "")));
    }

    /** For a value that tells which object is meant. A check without a server can do without it. */
    public static void refuseInPlan(Document document, String pointer, PlanningContext planning) {
        if (!planning.isOffline()) {
            planning.problems()
                    .add(
                            document,
                            pointer,
                            "a plan cannot tell which object this is, because that depends on a secret variable that has no value."
                                    + " Give the value, or write the name or URL in the manifest.");
        }
    }
}
