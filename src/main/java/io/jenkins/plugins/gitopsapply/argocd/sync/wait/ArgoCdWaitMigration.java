package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.Map;

/** Format 1 had a list of {@code watches}, in which a rollback on failure and a wait for children held their deploy. */
final class ArgoCdWaitMigration {
    private ArgoCdWaitMigration() {}

    static JsonNode fromFormat1(JsonNode stored) {
        ObjectNode all = typed("all");
        Json.objects(stored.path("watches")).stream()
                .map(ArgoCdWaitMigration::condition)
                .forEach(all.putArray("conditions")::add);
        return all;
    }

    private static JsonNode condition(ObjectNode watch) {
        if (Json.text(watch, "/type").equals("guarded-deploy")) {
            return typed("on-failure")
                    .setAll(Map.of(
                            "attempt", watch.path("deploy"),
                            "recovery", typed("rollback-to-history").set("release", watch.path("release"))));
        }
        if (watch.has("parent")) {
            return typed("sequence")
                    .setAll(Map.of(
                            "first",
                            watch.path("parent"),
                            "then",
                            watch.deepCopy().without("parent")));
        }
        return watch;
    }

    private static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }
}
