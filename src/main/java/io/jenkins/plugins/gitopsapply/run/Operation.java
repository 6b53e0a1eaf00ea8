package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.wait.Recovery;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A request, with its credentials, as plain values that can be sent to an agent but are never stored. */
@Restricted(NoExternalUse.class)
public interface Operation extends Serializable {
    /** The values that must never be shown. */
    List<String> secrets();

    /** Names the locks of the objects that its plan may write. It writes nothing. */
    Set<String> locks(RunContext context);

    /** Reads, validates and observes. It writes nothing. */
    PreparedPlan plan(RunContext context);

    /** Names the locks of these objects, which its next poll may write. */
    default Set<String> locks(List<Subject> objects, RunContext context) {
        return locks(context);
    }

    /** Whether a new plan recognises what an interrupted one wrote, so that the run can go on after a restart. */
    default boolean findsItsOwnWrites() {
        return false;
    }

    /** The clients that its conditions poll with. Making them contacts no server. */
    default List<Object> clients(RunContext context) {
        return List.of();
    }

    /** The classes of its conditions and {@link Recovery recoveries}, by which a stored wait is read. */
    default List<Class<?>> conditionTypes() {
        return List.of();
    }

    /** Turns a wait that was stored in format 1 into the JSON of a {@link WaitCondition}. */
    default JsonNode migrateWait(JsonNode stored) {
        return stored;
    }
}
