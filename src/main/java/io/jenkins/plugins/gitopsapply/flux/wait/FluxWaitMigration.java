package io.jenkins.plugins.gitopsapply.flux.wait;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.ArrayList;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Format 1 had a list of removals for a destroy, and for an apply one object that also listed the controllers. */
@Restricted(NoExternalUse.class)
public final class FluxWaitMigration {
    private FluxWaitMigration() {}

    /** Its {@code descendants} only spared a fetch, and took no account of a later commit's reverting this one. */
    public static JsonNode fromFormat1(JsonNode stored) {
        var conditions = new ArrayList<WaitCondition>();
        if (stored.isArray()) {
            stored.forEach(removal -> conditions.add(new RemovalWait(
                    Json.convert(removal.path("subject"), Subject.class),
                    Json.convert(removal.path("resource"), ApiResource.class))));
        } else {
            stored.path("controllers")
                    .forEach(subject -> conditions.add(new RolloutWait(Json.convert(subject, Subject.class))));
            conditions.add(new ReconciliationWait(
                    Json.text(stored, "/namespace"),
                    Json.text(stored, "/token"),
                    Json.text(stored, "/branch"),
                    stored.path("revision").textValue(),
                    Json.text(stored, "/knownHosts"),
                    Map.of()));
        }
        return Json.tree(new AllOf(conditions));
    }
}
