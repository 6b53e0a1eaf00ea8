package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.CascadeEffects;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Refuses to take an existing object over where that would lose something, unless the user passes {@code adopt}. */
@Restricted(NoExternalUse.class)
public final class AdoptionCheck {
    public static final String ADOPT = "take it over with " + argument("adopt");
    private static final int MOST_NAMED = 5;

    private AdoptionCheck() {}

    public static void check(DeclaredObject declared, JsonNode live, DeclaredObject.Draft draft) {
        Comparison comparison = draft.comparison();
        if (Metadata.terminating(live)) {
            refuse(
                    declared,
                    "it is being deleted, and a write now could leave its resources behind. Run again once it is gone.");
        } else if (!live.isMissingNode() && !adopts(declared)) {
            // A merge takes nothing over, and removes only what it names.
            boolean whole = !declared.planning().merges();
            otherOwner(declared, live)
                    .filter(reason -> whole)
                    .or(() -> comparison.differs() ? revertReason(declared, live, draft) : Optional.empty())
                    .or(() -> whole
                                    && comparison.differs()
                                    && OwnershipRecord.recordedOn(live).isEmpty()
                            ? removals(comparison)
                            : Optional.empty())
                    .ifPresent(reason -> refuse(declared, reason));
        }
    }

    public static void checkDeletion(DeclaredObject declared, JsonNode live) {
        ownerConflict(declared, live).ifPresent(reason -> refuse(declared, reason));
    }

    public static Optional<String> ownerConflict(DeclaredObject declared, JsonNode live) {
        return adopts(declared) ? Optional.empty() : otherOwner(declared, live);
    }

    public static boolean adopts(DeclaredObject declared) {
        return declared.planning().settings().has(ApplyOptions.Switch.ADOPT);
    }

    private static void refuse(DeclaredObject declared, String reason) {
        declared.planning().problems().add(declared.document(), "/metadata/name", reason);
    }

    static Optional<String> otherOwner(DeclaredObject declared, JsonNode live) {
        return OwnershipRecord.ownerOf(live)
                .filter(owner -> !owner.equals(declared.planning().settings().owner()))
                .map(owner -> "it belongs to the owner \"" + owner + "\". Set " + argument("owner")
                        + " to that name, or " + ADOPT + ".");
    }

    /**
     * The tracking label and annotation of a parent application whose source no longer has the object. An owner removes them, or that
     * parent's next pruning would delete what is declared here. Argo CD's API cannot remove them from an ApplicationSet.
     */
    public static OwnershipRecord staleTracking(DeclaredObject declared, JsonNode live) {
        PlanningContext planning = declared.planning();
        String kind = declared.subject().kind();
        boolean stale = declared.owner() != null
                && List.of(ArgoCdCrds.APPLICATION, ArgoCdCrds.PROJECT).contains(kind)
                && ParentObject.of(live, kind, planning.server(), planning.client())
                        .filter(parent -> !parent.isSet() && parent.dropped(live, kind))
                        .isPresent();
        return stale
                ? new OwnershipRecord(
                        null,
                        List.of(planning.server().trackingLabel()),
                        List.of(ArgoCdAnnotations.TRACKING),
                        List.of(),
                        List.of())
                : OwnershipRecord.NONE;
    }

    private static Optional<String> revertReason(DeclaredObject declared, JsonNode live, DeclaredObject.Draft draft) {
        PlanningContext planning = declared.planning();
        String kind = declared.subject().kind();
        boolean claims = OwnershipRecord.ownerOf(draft.object()).isPresent()
                && !OwnershipRecord.ownerOf(draft.object()).equals(OwnershipRecord.ownerOf(live));
        return ParentObject.of(live, kind, planning.server(), planning.client())
                .filter(parent -> !OwnerPruning.prunesAndDetaches(parent, planning))
                .filter(parent -> (parent.isSet() && claims) || parent.reverts(live, draft.object(), kind))
                .map(parent -> parent.describe(live, kind)
                        + " manages it and would revert this change. Make the change there, or " + ADOPT + "."
                        + PromoteHint.toSetImage(declared.subject(), live, draft.object())
                                .map(hint -> " " + hint)
                                .orElse("")
                        + (parent.isSet() && !planning.merges() ? " " + CascadeEffects.HOW_TO_DETACH : ""));
    }

    private static Optional<String> removals(Comparison comparison) {
        List<String> removed = comparison.fields().stream()
                .filter(field -> field.after().isNull())
                .map(field -> Document.dotted(field.path()))
                .toList();
        String named = ShortList.inSentence(removed, MOST_NAMED, field -> field);
        return removed.isEmpty()
                ? Optional.empty()
                : Optional.of("it exists already, and this first apply would remove " + named
                        + ". Declare those fields, add them to " + argument("ignore") + ", or " + ADOPT + ".");
    }
}
