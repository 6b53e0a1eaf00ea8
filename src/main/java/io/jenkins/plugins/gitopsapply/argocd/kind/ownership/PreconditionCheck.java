package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Checks again, just before a write or a deletion, what made it right when the plan was made.
 *
 * @param observed the object as the plan saw it
 */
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
            throw leftAlone(declared.subject(), heldBy(owner.get()));
        }
        if (planning.strict()
                && !draft.comparison().fields().equals(planned.comparison().fields())) {
            throw new Failure(
                    declared.subject()
                            + " was changed by someone else after the plan was made, so the approved plan no longer holds.",
                    "It was left as it is. Plan again.");
        }
        AdoptionCheck.check(declared, draft.live(), draft);
        failOnProblems();
    }

    /** Fails if a check of the plan's, made again, has found something. */
    public void failOnProblems() {
        declared.planning().problems().failure().ifPresent(refusal -> {
            Explanation why = refusal.explanation();
            throw new Failure(
                    why.cause(),
                    why.details(),
                    "It was changed after the plan was made, and was left as it is. Plan again.");
        });
    }

    public void beforeDeletion(JsonNode fresh) {
        change(fresh).ifPresent(reason -> {
            throw leftAlone(declared.subject(), reason);
        });
    }

    /** What has happened to the object that speaks against deleting it. */
    Optional<String> change(JsonNode fresh) {
        Optional<String> owner = OwnershipRecord.ownerOf(fresh);
        if (!owner.equals(OwnershipRecord.ownerOf(observed))) {
            return Optional.of(owner.map(PreconditionCheck::heldBy).orElse("its owner has released it"));
        }
        if (parent(fresh).isPresent() && !parent(fresh).equals(parent(observed))) {
            return parent(fresh).map(other -> other + " manages it now");
        }
        if (!uid(fresh).equals(uid(observed))) {
            return Optional.of("someone has deleted it and created it again");
        }
        UnaryOperator<JsonNode> meaning = declared.meaning();
        return meaning.apply(fresh.path("spec")).equals(meaning.apply(observed.path("spec")))
                ? Optional.empty()
                : Optional.of("someone has changed its spec");
    }

    /** @param reason what has happened since the plan was made */
    public static Failure leftAlone(Subject subject, String reason) {
        return new Failure(
                subject + " was left as it is: " + reason + ".", "That happened after the plan was made. Plan again.");
    }

    private Optional<Subject> parent(JsonNode live) {
        ServerInfo server = declared.planning().server();
        return ParentObject.set(live, server).or(() -> ParentObject.trackingId(live, server));
    }

    private static String heldBy(String owner) {
        return "the owner \"" + owner + "\" holds it now";
    }

    private static String uid(JsonNode object) {
        return Json.text(object, "/metadata/uid");
    }
}
