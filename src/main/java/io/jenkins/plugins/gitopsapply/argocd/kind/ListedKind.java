package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.kube.LabelSelector;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A kind that Argo CD keeps as entries in a list, with no metadata. Only the list tells whether one exists: a read of a
 * missing one gives 403 or 500.
 */
@Restricted(NoExternalUse.class)
public abstract class ListedKind implements ObjectKind {
    private final WriteOrder saveOrder;
    private final WriteOrder deleteOrder;

    public ListedKind(WriteOrder saveOrder, WriteOrder deleteOrder) {
        this.saveOrder = saveOrder;
        this.deleteOrder = deleteOrder;
    }

    /** The part of the declared or the live spec that both sides can show, in one spelling. */
    protected abstract JsonNode view(JsonNode spec, ListEntry entry);

    /** Adds to the change of one that exists what its views cannot show. It writes nothing. */
    protected Change withHidden(Change change, ListEntry entry) {
        return change;
    }

    protected abstract void save(ListEntry entry);

    protected abstract void remove(ListEntry entry);

    /** Equal for subjects that the server treats as one object. */
    protected String identity(Subject subject) {
        return subject.qualifiedName();
    }

    /** Reports an entry that the list might only be hiding. */
    protected void checkAbsent(ListEntry entry) {}

    /** Runs one attempt to write, and what it reads for that. */
    protected void withLock(PlanningContext planning, Runnable attempt) {
        attempt.run();
    }

    @Override
    public final Optional<SchemaType> type(Schema schema) {
        return Optional.empty();
    }

    @Override
    public Subject subject(Document document, ServerInfo server) {
        return new Subject(name(), document.name(), null);
    }

    public static ObjectNode object(String name, JsonNode spec) {
        ObjectNode object = Json.object();
        object.putObject("metadata").put("name", name);
        return object.set("spec", spec);
    }

    @Override
    public final List<PlannedChange> plan(List<Document> documents, PlanningContext planning) {
        Map<String, JsonNode> live = observe(documents, planning);
        checkOffline(documents, planning);
        var plannedChanges = new ArrayList<PlannedChange>();
        for (Document document : documents) {
            Subject subject = subject(document, planning.server());
            var entry = new ListEntry(
                    document, subject, live.getOrDefault(identity(subject), MissingNode.getInstance()), planning);
            if (!entry.exists()) {
                checkAbsent(entry);
            }
            plannedChanges.add(planning.destroys() ? destroy(entry) : apply(entry));
        }
        return plannedChanges;
    }

    @Override
    public final void checkOffline(List<Document> documents, PlanningContext planning) {
        var first = new HashMap<String, Document>();
        for (Document document : documents) {
            Document duplicate = first.putIfAbsent(identity(subject(document, planning.server())), document);
            if (duplicate != null && !Variables.lacksValue(document.name())) {
                planning.problems()
                        .add(
                                document,
                                "",
                                "Argo CD treats it as the same object as the one at " + duplicate.location("")
                                        + ". Keep one.");
            }
        }
    }

    private Map<String, JsonNode> observe(List<Document> documents, PlanningContext planning) {
        var specs = new HashMap<String, JsonNode>();
        var query = new ObjectQuery(documents.stream().map(Document::name).toList(), LabelSelector.ANY);
        for (ObjectNode live : list(query, planning)) {
            specs.putIfAbsent(identity(subject(Document.generated("", live), planning.server())), live.path("spec"));
        }
        return specs;
    }

    private ListEntry reread(ListEntry entry) {
        return entry.over(observe(List.of(entry.document()), entry.planning())
                .getOrDefault(identity(entry.subject()), MissingNode.getInstance()));
    }

    private Change change(ListEntry entry) {
        Comparison comparison = difference(entry);
        Change shown = Change.of(entry.subject(), Change.Action.toReach(entry.exists(), comparison), comparison);
        return entry.exists() ? withHidden(shown, entry) : shown;
    }

    private PlannedChange apply(ListEntry entry) {
        Change change = change(entry);
        String goal = entry.subject() + " "
                + Digest.fingerprint(
                        Redaction.of(entry.spec(), entry.planning().context().secrets(), Set.of()));
        return new PlannedChange(
                change,
                goal,
                change.action() == Change.Action.NONE
                        ? List.of()
                        : List.of(saveOrder.write(entry.subject(), () -> write(entry))));
    }

    private void write(ListEntry planned) {
        PlanningContext planning = planned.planning();
        var attempted = new AtomicBoolean();
        planning.context()
                .retry()
                .run(() -> withLock(planning, () -> {
                    ListEntry entry = reread(planned);
                    if (change(entry).action() == Change.Action.NONE) {
                        return;
                    }
                    checkAsPlanned(planned, entry, attempted.getAndSet(true));
                    save(entry);
                    if (difference(entry).differs()) {
                        verify(reread(entry));
                    }
                }));
    }

    /** @param attempted whether an earlier attempt may have created it, or have deleted it to add it again */
    private void checkAsPlanned(ListEntry planned, ListEntry fresh, boolean attempted) {
        if (planned.exists() != fresh.exists() && !attempted) {
            throw changedBySomeoneElse(planned, fresh.exists() ? "created" : "deleted");
        }
        if (fresh.exists()
                && !difference(planned).fields().containsAll(difference(fresh).fields())) {
            throw changedBySomeoneElse(planned, "changed");
        }
    }

    private static Failure changedBySomeoneElse(ListEntry planned, String verb) {
        return new Failure(
                planned.subject() + " was " + verb + " by someone else after the plan was made.",
                "This run did not write it. Plan again.");
    }

    private void verify(ListEntry saved) {
        List<String> lost = difference(saved).losses();
        if (!lost.isEmpty()) {
            throw new Failure(
                    "Argo CD accepted " + saved.subject() + ", but does not list it as it was sent.",
                    lost,
                    "Run again, in case someone else changed it at the same time. Otherwise, declare the values that Argo CD keeps.");
        }
    }

    private PlannedChange destroy(ListEntry entry) {
        if (!entry.exists()) {
            return PlannedChange.absent(entry.subject());
        }
        Comparison comparison = compare(entry, view(entry.live(), entry), MissingNode.getInstance());
        return PlannedChange.delete(
                Change.of(entry.subject(), Change.Action.DELETE, comparison),
                List.of(deleteOrder.write(entry.subject(), () -> delete(entry))));
    }

    protected void delete(ListEntry planned) {
        planned.planning()
                .context()
                .retry()
                .run(() -> withLock(planned.planning(), () -> {
                    ListEntry entry = reread(planned);
                    if (!entry.exists()) {
                        return;
                    }
                    if (!view(entry.live(), entry).equals(view(planned.live(), planned))) {
                        throw changedBySomeoneElse(planned, "changed");
                    }
                    remove(entry);
                }));
    }

    private Comparison difference(ListEntry entry) {
        return compare(entry, entry.exists() ? view(entry.live(), entry) : entry.live(), view(entry.spec(), entry));
    }

    private static Comparison compare(ListEntry entry, JsonNode before, JsonNode after) {
        UnaryOperator<JsonNode> wrap =
                spec -> spec.isMissingNode() ? spec : Json.object().set("spec", spec);
        return Comparison.of(
                wrap.apply(before),
                wrap.apply(after),
                entry.planning().context().secrets(),
                Set.of());
    }
}
