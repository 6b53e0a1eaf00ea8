package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Checks again, just before a write or a deletion, what made it right when the plan was made.
 *
 * @param observed the object as the plan saw it
 */
@Restricted(NoExternalUse.class)
public record PreconditionCheck(DeclaredObject declared, JsonNode observed) {
    public void sameObject(JsonNode fresh) {
        if (!uid(observed).isEmpty() && !uid(observed).equals(uid(fresh))) {
            throw new Failure(
                    declared.subject() + " was deleted" + (fresh.isObject() ? " and created again" : "")
                            + " after the plan was made.",
                    "Plan again.");
        }
    }

    public void beforeWrite(DeclaredObject.Draft planned, DeclaredObject.Draft draft) {
        PlanningContext planning = declared.planning();
        Optional<String> owner = OwnershipRecord.ownerOf(draft.live());
        // To adopt is to take it from the owner that the plan showed.
        if (!planning.merges()
                && owner.isPresent()
                && !owner.equals(OwnershipRecord.ownerOf(observed))
                && !owner.get().equals(planning.settings().owner())) {
            throw changedSincePlan(declared.subject(), ownedBy(owner.get()));
        }
        if (planning.strict()
                && !draft.comparison().fields().equals(planned.comparison().fields())) {
            throw new Failure(
                    ErrorCode.PLAN_CHANGED,
                    declared.subject()
                            + " was changed by someone else after the plan was made, so the approved plan no longer holds.",
                    "This run did not write it. Plan again.");
        }
        AdoptionCheck.check(declared, draft.live(), draft);
        failOnProblems();
    }

    /** Fails if one of the plan's checks, run again, has found a problem. */
    public void failOnProblems() {
        declared.planning().problems().failure().ifPresent(refusal -> {
            Explanation why = refusal.explanation();
            throw new Failure(
                            why.cause(),
                            why.details(),
                            "This changed after the plan was made, so this run did not write it. Plan again.")
                    .causedBy(refusal);
        });
    }

    public void beforeDeletion(JsonNode fresh) {
        change(fresh).ifPresent(reason -> {
            throw changedSincePlan(declared.subject(), reason);
        });
    }

    /** Why the object may no longer be deleted, if that is so. */
    Optional<String> change(JsonNode fresh) {
        Optional<String> owner = OwnershipRecord.ownerOf(fresh);
        if (!owner.equals(OwnershipRecord.ownerOf(observed))) {
            return Optional.of(owner.map(PreconditionCheck::ownedBy).orElse("its owner has released it"));
        }
        if (parent(fresh).isPresent() && !parent(fresh).equals(parent(observed))) {
            return parent(fresh).map(other -> other + " manages it now");
        }
        if (!uid(fresh).equals(uid(observed))) {
            return Optional.of("someone has deleted it and created it again");
        }
        UnaryOperator<JsonNode> normalizer = declared.normalizer();
        return normalizer.apply(fresh.path("spec")).equals(normalizer.apply(observed.path("spec")))
                ? Optional.empty()
                : Optional.of("someone has changed its spec");
    }

    /** @param reason what has happened since the plan was made */
    public static Failure changedSincePlan(Subject subject, String reason) {
        return new Failure(
                subject + " was not changed: " + reason + ".", "That happened after the plan was made. Plan again.");
    }

    private Optional<Subject> parent(JsonNode live) {
        ServerInfo server = declared.planning().server();
        return ParentObject.set(live, server).or(() -> ParentObject.trackingId(live, server));
    }

    private static String ownedBy(String owner) {
        return "it now belongs to the owner \"" + owner + "\"";
    }

    private static String uid(JsonNode object) {
        return Json.text(object, "/metadata/uid");
    }
}
