package io.jenkins.plugins.gitopsapply.review.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;

/**
 * What a parent application or an ApplicationSet would do to an Application or an ApplicationSet.
 *
 * @param before its manifest; a missing node where there is none, or it is not known
 * @param after the same
 */
record ChildChange(Subject subject, Subject parent, Change.Action action, JsonNode before, JsonNode after) {

    /** For a child of which only the name is known. */
    static ChildChange named(Subject subject, Subject parent, Change.Action action) {
        return new ChildChange(subject, parent, action, MissingNode.getInstance(), MissingNode.getInstance());
    }

    /** One child may leave a parent and join another. */
    ChildChange and(ChildChange other) {
        return new ChildChange(
                subject,
                parent,
                action == other.action ? action : Change.Action.UPDATE,
                before.isMissingNode() ? other.before : before,
                after.isMissingNode() ? other.after : after);
    }

    Remark remark() {
        return Remark.of(
                parent.kind()
                        + switch (action) {
                            case CREATE -> " %s would add it.";
                            case DELETE -> " %s would delete it.";
                            case UPDATE, SYNC, NONE ->
                                after.isMissingNode() ? " %s may change it." : " %s would change it.";
                        },
                parent.qualifiedName());
    }
}
