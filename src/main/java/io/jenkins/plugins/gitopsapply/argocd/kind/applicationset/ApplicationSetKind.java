package io.jenkins.plugins.gitopsapply.argocd.kind.applicationset;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.ApplicationSetCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.ResourceMetadata;
import io.jenkins.plugins.gitopsapply.argocd.kind.WriteOrder;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.ApplicationAccess;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.write.ApplicationSetStore;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** ApplicationSet. */
@Restricted(NoExternalUse.class)
public final class ApplicationSetKind implements ObjectKind {
    private static final String TYPE = "v1alpha1ApplicationSet";
    private static final String PROJECT = "/spec/template/spec/project";

    @Override
    public String name() {
        return ArgoCdCrds.APPLICATION_SET;
    }

    @Override
    public Optional<SchemaType> type(Schema schema) {
        return Optional.of(schema.type(TYPE));
    }

    @Override
    public List<Document> check(Document document, PlanningContext planning) {
        if (ResourceMetadata.check(document, planning.schema().type(TYPE), planning)) {
            new ApplicationSetCheck(document, planning.problems()).check();
        }
        if (!planning.server().appsInAnyNamespace()) {
            ResourceMetadata.checkInArgoCdNamespace(document, "application sets", planning);
        }
        return List.of(document);
    }

    @Override
    public Subject subject(Document document, ServerInfo server) {
        return new Subject(
                name(),
                document.name(),
                ApplicationFinder.subject(document.tree(), server).namespace());
    }

    @Override
    public List<ObjectNode> list(ObjectQuery query, PlanningContext planning) {
        ApiRoute route =
                ApiRoute.to("applicationsets").with("selector", query.selector().text());
        return Json.objects(
                planning.client().get("list application sets", route).path("items"));
    }

    @Override
    public ObjectNode export(ObjectNode live, PlanningContext planning) {
        return ResourceMetadata.export(name(), live, SpecNormalizer::ofApplicationSet);
    }

    @Override
    public List<PlannedChange> plan(List<Document> documents, PlanningContext planning) {
        var access = new ApplicationAccess(planning);
        return Parallel.map(documents, document -> {
            var declared = new DeclaredObject(
                    document, subject(document, planning.server()), SpecNormalizer::ofApplicationSet, planning);
            JsonNode live = planning.context().retry().call(() -> read(declared));
            return planning.destroys() ? ApplicationSetDeletion.decide(declared, live) : apply(declared, live, access);
        });
    }

    public static ApiRoute route(Subject set) {
        return ApplicationSetState.route(set.name(), requireNonNullElse(set.namespace(), ""));
    }

    static ApplicationSetStore store(DeclaredObject declared) {
        PlanningContext planning = declared.planning();
        Subject subject = declared.subject();
        return new ApplicationSetStore(
                subject,
                requireNonNullElse(subject.namespace(), planning.server().namespace()),
                planning.client());
    }

    static JsonNode read(DeclaredObject declared) {
        try {
            return store(declared).read();
        } catch (ApiError e) {
            throw e.denied() ? ApplicationAccess.nameMayBeTaken(declared, e) : e;
        }
    }

    private static PlannedChange apply(DeclaredObject declared, JsonNode observed, ApplicationAccess access) {
        PlanningContext planning = declared.planning();
        var writer = new ApplicationSetWriter(declared);
        JsonNode live = writer.withoutDroppedKeysOnRecord(observed);
        DeclaredObject.Draft draft = declared.over(live);
        PlannedChange plannedChange =
                declared.decide(live, draft, WriteOrder.APPLICATIONS, () -> writer.save(draft, false));
        Change change = plannedChange.change().withNotes(droppedKeys(declared, observed));
        var set = new ApplicationSetState(draft.object());
        var prediction = new GenerationPreview(declared, live, draft.object());
        if (set.hasTemplatedProject() && !planning.client().core()) {
            writer.await(live, live);
            return new PlannedChange(unwritable(declared, live, draft), plannedChange.goal(), List.of());
        }
        if (draft.needsWrite()) {
            Change listed = set.hasTemplatedProject() || access.checkProject(declared, project(draft.object()))
                    ? prediction.describe(change)
                    : prediction.unknown(change, "Its applications cannot be listed until its project exists.");
            return new PlannedChange(listed, plannedChange.goal(), write(declared, () -> {
                prediction.recheck(listed);
                writer.save(draft, false);
            }));
        }
        Optional<Change> refresh = refresh(declared, live, change, prediction);
        if (refresh.isEmpty()) {
            writer.await(live, live);
            return new PlannedChange(change, plannedChange.goal(), List.of());
        }
        return new PlannedChange(refresh.get(), plannedChange.goal(), write(declared, () -> writer.save(draft, true)));
    }

    private static List<Write> write(DeclaredObject declared, Runnable action) {
        return List.of(WriteOrder.APPLICATIONS.write(declared.subject(), action));
    }

    /** A wait must not judge an unchanged set by what it generated minutes ago, if that is out of date or failed. */
    private static Optional<Change> refresh(
            DeclaredObject declared, JsonNode live, Change unchanged, GenerationPreview prediction) {
        PlanningContext planning = declared.planning();
        var state = new ApplicationSetState(live);
        if (!planning.settings().has(DeployOption.WAIT)
                || !planning.client()
                        .may(
                                "update",
                                "applicationsets",
                                project(live) + "/" + declared.subject().qualifiedName())) {
            return Optional.empty();
        }
        Change refresh = unchanged
                .withAction(Change.Action.UPDATE)
                .withField(new FieldChange("/refresh", NullNode.getInstance(), BooleanNode.TRUE));
        if (!state.error().isEmpty()) {
            return Optional.of(
                    refresh.withNotes(List.of("It failed to generate its applications, so it is refreshed.")));
        }
        return state.generated()
                ? prediction
                        .pendingChanges()
                        .map(listing -> listing.addTo(refresh.withNotes(
                                List.of("Its generators now give other applications, so it is refreshed."))))
                : Optional.empty();
    }

    /** Argo CD's API refuses to save a set with a templated project, so one can be declared only as it is. */
    private static Change unwritable(DeclaredObject declared, JsonNode live, DeclaredObject.Draft draft) {
        Change change = Change.of(
                declared.subject(), Change.Action.toReach(live.isObject(), draft.comparison()), draft.comparison());
        boolean same = !declared.compareObjects(live, draft.object(), declared.ownership())
                .differs();
        if (draft.needsWrite() && same && OwnershipRecord.ownerOf(live).isEmpty()) {
            return Change.of(declared.subject(), Change.Action.NONE, Comparison.SAME)
                    .withNotes(List.of(
                            "Argo CD's API cannot save an ApplicationSet whose project is a template, so no owner is recorded"
                                    + " on it, and it is never pruned. Core mode can record one."));
        }
        if (draft.needsWrite()) {
            declared.planning()
                    .problems()
                    .addAbout(
                            declared.document(),
                            PROJECT,
                            "is a template, and Argo CD's API refuses to save such an ApplicationSet. Use "
                                    + argument("core") + ", or write one ApplicationSet for each project.");
        }
        return change;
    }

    private static String project(JsonNode set) {
        return Json.text(set, PROJECT);
    }

    private static List<String> droppedKeys(DeclaredObject declared, JsonNode live) {
        OwnershipRecord recorded = OwnershipRecord.recordedOn(live).orElse(OwnershipRecord.NONE);
        return Stream.of("labels", "annotations")
                .flatMap(map -> Json.keys(
                                recorded.ownedMetadata(live.path("metadata")).path(map))
                        .stream()
                        .filter(key -> !declared.document()
                                .tree()
                                .path("metadata")
                                .path(map)
                                .has(key))
                        .map(key -> "Argo CD's API cannot remove " + key + " from its " + map
                                + ", so it stays. Remove it with kubectl."))
                .toList();
    }
}
