package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Says where a promotion goes, with the credentials for finding that. */
@Restricted(NoExternalUse.class)
public interface TargetSelection extends Serializable {
    List<String> secrets();

    /** Names the targets as the user did. It contacts no server. */
    List<String> names();

    /** Reads the targets, of which there is at least one. */
    List<PromotionTarget> find(RunContext context);

    /** As {@link #find}, when other targets have just been read, whose connection it may use. */
    default List<PromotionTarget> findBeside(TargetSelection other, PromotionTarget found, RunContext context) {
        return find(context);
    }

    /** By edited file, the others that read it and that the commit therefore reaches too. */
    default Map<String, List<Subject>> otherReaders(
            List<PromotionTarget> targets, ConfigBranch branch, Set<String> files, RunContext context) {
        return Map.of();
    }

    /** See {@link Operation#clients}. */
    default List<Object> clients(RunContext context) {
        return List.of();
    }

    /** See {@link Operation#conditionTypes}. */
    default List<Class<?>> conditionTypes() {
        return List.of();
    }
}
