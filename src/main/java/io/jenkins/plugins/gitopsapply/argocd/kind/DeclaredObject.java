package io.jenkins.plugins.gitopsapply.argocd.kind;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.NumberCheck;
import io.jenkins.plugins.gitopsapply.argocd.check.ValueProblems;
import io.jenkins.plugins.gitopsapply.argocd.check.VariableCheck;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.PartialManifest;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.AdoptionCheck;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.PreconditionCheck;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * An object as its manifest declares it.
 *
 * @param normalizer normalizes a spec of its kind
 */
@Restricted(NoExternalUse.class)
public record DeclaredObject(
        Document document, Subject subject, UnaryOperator<JsonNode> normalizer, PlanningContext planning) {
    /** The object to write in place of {@code live}, which is a missing node for one to create. */
    public Draft over(JsonNode live) {
        if (planning.merges()) {
            return new PartialManifest(this).over(live);
        }
        OwnershipRecord recorded = OwnershipRecord.recordedOn(live)
                .orElse(OwnershipRecord.NONE)
                .plus(AdoptionCheck.staleTracking(this, live));
        OwnershipRecord declared = ownership().withFormerSecrets(recorded, document.tree());
        ObjectNode object = Json.object();
        object.set(
                "metadata",
                recorded.replace(live.path("metadata"), document.tree().path("metadata")));
        object.set("spec", document.tree().path("spec").deepCopy());
        if (!live.isMissingNode()) {
            planning.ignore().forEach(rule -> rule.keepLive(object, live));
        }
        ObjectNode metadata = object.withObjectProperty("metadata")
                .put("name", subject.name())
                .put(
                        "namespace",
                        requireNonNullElse(
                                subject.namespace(), planning.server().namespace()));
        metadata.withObjectProperty("annotations").put(OwnershipRecord.ANNOTATION, declared.text());
        return draft(live, object, declared.plus(recorded));
    }

    /**
     * The ownership record is written along with any change. It is a change of its own only where it matters at once: for another
     * owner, and for a secret that would otherwise be shown.
     *
     * @param compared names the metadata keys to compare
     */
    public Draft draft(JsonNode live, ObjectNode object, OwnershipRecord compared) {
        if (!document.secretPointers().isEmpty()) {
            UnsetSecrets.keepLive(object, live);
        }
        JsonNode before = view(live, compared);
        JsonNode after = view(object, compared);
        if (before instanceof ObjectNode old && after instanceof ObjectNode wanted) {
            OwnershipRecord was = OwnershipRecord.recordedOn(live).orElse(OwnershipRecord.NONE);
            OwnershipRecord is = OwnershipRecord.recordedOn(object).orElse(OwnershipRecord.NONE);
            if (!Objects.equals(was.owner(), is.owner())) {
                Optional.ofNullable(was.owner()).ifPresent(owner -> old.put("owner", owner));
                Optional.ofNullable(is.owner()).ifPresent(owner -> wanted.put("owner", owner));
            }
            // An ApplicationSet removes the ownership record from its applications.
            if (old.equals(wanted)
                    && !was.secrets().containsAll(is.secrets())
                    && ApplicationSetState.parentOf(live).isEmpty()) {
                old.set("maskedPaths", Json.tree(was.secrets()));
                wanted.set("maskedPaths", Json.tree(is.secrets()));
            }
        }
        return new Draft(live, object, compare(before, after, compared));
    }

    /** Decides to create, update or keep the object. */
    public PlannedChange decide(JsonNode live, Draft draft, WriteOrder order, Runnable save) {
        AdoptionCheck.check(this, live, draft);
        // An object that another tool made, and that stays as it is, only gets warnings: its export must apply.
        checkValues(
                live,
                draft.object(),
                !draft.needsWrite() && OwnershipRecord.recordedOn(live).isEmpty());
        Change.Action action = Change.Action.toReach(!live.isMissingNode(), draft.comparison());
        OwnershipRecord declared = ownership();
        String goal =
                subject + " " + Redaction.fingerprint(view(document.tree(), declared), Set.copyOf(declared.secrets()));
        List<Write> writes = draft.needsWrite() ? List.of(order.write(subject, save)) : List.of();
        return new PlannedChange(Change.of(subject, action, draft.comparison()), goal, writes);
    }

    void checkValues(JsonNode live, JsonNode object, boolean warnOnly) {
        Optional<OwnershipRecord> record = OwnershipRecord.recordedOn(live);
        var valueProblems = new ValueProblems(
                document, planning.problems(), planning.context().log(), warnOnly);
        new VariableCheck(
                        valueProblems,
                        object,
                        live,
                        Set.copyOf(record.orElse(OwnershipRecord.NONE).secrets()))
                .check();
        new NumberCheck(valueProblems).check();
    }

    /** The draft over an object that was read again just before writing. Fails if it may no longer be written. */
    public Draft redraft(Draft planned, JsonNode fresh) {
        var recheck = new PreconditionCheck(this, planned.live());
        recheck.sameObject(fresh);
        Draft draft = over(fresh);
        if (draft.needsWrite()) {
            recheck.beforeWrite(planned, draft);
        }
        return draft;
    }

    /** Fails if the server kept something other than what was sent, which would show as a change in every later plan. */
    public void verify(JsonNode sent, JsonNode saved) {
        OwnershipRecord declared = ownership();
        List<String> lost = compareObjects(saved, sent, declared).losses();
        if (!lost.isEmpty()) {
            throw new Failure(
                    "Argo CD saved " + subject + ", but not as it was sent.",
                    lost,
                    "Check that Argo CD's CRDs match its version and whether an admission webhook rewrites it; then declare what it keeps, or add these paths to "
                            + argument("ignore") + ".");
        }
    }

    /** The change that deletes the live object. */
    public Change deletion(JsonNode live) {
        OwnershipRecord recorded =
                OwnershipRecord.recordedOn(live).orElse(OwnershipRecord.NONE).plus(ownership());
        AdoptionCheck.checkDeletion(this, live);
        return Change.of(
                subject, Change.Action.DELETE, compare(view(live, recorded), MissingNode.getInstance(), recorded));
    }

    public OwnershipRecord ownership() {
        return OwnershipRecord.declaredBy(document, owner());
    }

    public @Nullable String owner() {
        return planning.settings().has(ApplyOptions.Switch.RELEASE_OWNERSHIP)
                ? null
                : planning.settings().owner();
    }

    public Comparison compareObjects(JsonNode before, JsonNode after, OwnershipRecord ownership) {
        return compare(view(before, ownership), view(after, ownership), ownership);
    }

    private Comparison compare(JsonNode before, JsonNode after, OwnershipRecord ownership) {
        return Comparison.of(before, after, planning.context().secrets(), Set.copyOf(ownership.secrets()));
    }

    /** The part of an object that is compared: its normalized spec, and the metadata that the record names. */
    private JsonNode view(JsonNode object, OwnershipRecord ownership) {
        if (object.isMissingNode()) {
            return object;
        }
        ObjectNode view = Json.object();
        view.set("metadata", ownership.ownedMetadata(object.path("metadata")));
        view.set("spec", normalizer.apply(object.path("spec")));
        return view.path("metadata").isEmpty() ? view.without("metadata") : view;
    }

    /** @param object metadata and spec, ready to send */
    public record Draft(JsonNode live, ObjectNode object, Comparison comparison) {
        public boolean needsWrite() {
            return comparison.differs();
        }
    }
}
