package io.jenkins.plugins.gitopsapply.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads the conditions in an object's status. */
@Restricted(NoExternalUse.class)
public final class Conditions {
    private Conditions() {}

    /** A missing node where the object has no such condition. */
    public static JsonNode named(JsonNode object, String type) {
        return Json.items(object.at("/status/conditions"))
                .filter(condition -> Json.text(condition, "/type").equals(type))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    public static boolean holds(JsonNode object, String type) {
        return Json.text(named(object, type), "/status").equals("True");
    }
}
