package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.ApplicationSetCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.Type;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.write.ApplicationSetStore;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Field;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** ApplicationSet. */
final class ApplicationSetKind implements Kind {
    private static final String TYPE = "v1alpha1ApplicationSet";
    private static final String PROJECT = "/spec/template/spec/project";

    @Override
    public String name() {
        return Crds.APPLICATION_SET;
    }

    @Override
    public Optional<Type> type(Schema schema) {
        return Optional.of(schema.type(TYPE));
    }

    @Override
    public List<Document> check(Document document, Planning planning) {
        if (Envelope.check(document, planning.schema().type(TYPE), planning)) {
            new ApplicationSetCheck(document, planning.problems()).check();
        }
        if (!planning.server().appsInAnyNamespace()) {
            Envelope.checkAtHome(document, "application sets", planning);
        }
        return List.of(document);
    }

    @Override
    public Subject subject(Document document, Server server) {
        return new Subject(
                name(),
                document.name(),
                Applications.subject(document.tree(), server).namespace());
    }

    @Override
    public List<ObjectNode> list(Query query, Planning planning) {
        Route route =
                Route.to("applicationsets").with("selector", query.selector().text());
        return Json.objects(
                planning.client().get("list application sets", route).path("items"));
    }

    @Override
    public ObjectNode export(ObjectNode live, Planning planning) {
        return Envelope.export(name(), live, Meaning::ofApplicationSet);
    }

    @Override
    public List<Decision> plan(List<Document> documents, Planning planning) {
        var access = new ApplicationAccess(planning);
        return Parallel.map(documents, document -> {
            var declared =
                    new Declared(document, subject(document, planning.server()), Meaning::ofApplicationSet, planning);
            JsonNode live = planning.context().retry().call(() -> read(declared));
            return planning.destroys() ? ApplicationSetDeletion.decide(declared, live) : apply(declared, live, access);
        });
    }

    static Route route(Subject set) {
        return ApplicationSetState.route(set.name(), requireNonNullElse(set.namespace(), ""));
    }

    static ApplicationSetStore store(Declared declared) {
        Planning planning = declared.planning();
        Subject subject = declared.subject();
        return new ApplicationSetStore(
                subject,
                requireNonNullElse(subject.namespace(), planning.server().namespace()),
                planning.client());
    }

    static JsonNode read(Declared declared) {
        try {
            return store(declared).read();
        } catch (ApiError e) {
            throw e.denied() ? ApplicationAccess.perhapsTaken(declared, e) : e;
        }
    }

    private static Decision apply(Declared declared, JsonNode observed, ApplicationAccess access) {
        Planning planning = declared.planning();
        var writer = new ApplicationSetWriter(declared);
        JsonNode live = writer.withoutDroppedKeysOnRecord(observed);
        Declared.Draft draft = declared.over(live);
        Decision decision = declared.decide(live, draft, Stage.APPLICATIONS, () -> writer.save(draft, false));
        Change change = decision.change().withNotes(droppedKeys(declared, observed));
        var set = new ApplicationSetState(draft.object());
        var forecast = new GenerationForecast(declared, live, draft.object());
        if (set.hasTemplatedProject() && !planning.client().core()) {
            writer.await(live, live);
            return new Decision(unwritable(declared, live, draft), decision.goal(), List.of());
        }
        if (draft.needsWrite()) {
            List<String> missingProject =
                    set.hasTemplatedProject() ? List.of() : access.checkProject(declared, project(draft.object()));
            Change listed = missingProject.isEmpty()
                    ? forecast.describe(change)
                    : forecast.unknown(change, missingProject.get(0));
            return new Decision(listed, decision.goal(), write(declared, () -> {
                forecast.recheck(listed);
                writer.save(draft, false);
            }));
        }
        Optional<Change> refresh = refresh(declared, live, change, forecast);
        if (refresh.isEmpty()) {
            writer.await(live, live);
            return new Decision(change, decision.goal(), List.of());
        }
        return new Decision(refresh.get(), decision.goal(), write(declared, () -> writer.save(draft, true)));
    }

    private static List<Write> write(Declared declared, Runnable action) {
        return List.of(Stage.APPLICATIONS.write(declared.subject(), action));
    }

    /** A wait must not judge an unchanged set by what it generated minutes ago, if that is out of date or failed. */
    private static Optional<Change> refresh(
            Declared declared, JsonNode live, Change unchanged, GenerationForecast forecast) {
        Planning planning = declared.planning();
        var state = new ApplicationSetState(live);
        if (!planning.settings().has(Settings.Switch.WAIT)
                || !planning.client()
                        .may(
                                "update",
                                "applicationsets",
                                project(live) + "/" + declared.subject().qualifiedName())) {
            return Optional.empty();
        }
        Change refresh = unchanged
                .withAction(Change.Action.UPDATE)
                .withField(new Field("/refresh", NullNode.getInstance(), BooleanNode.TRUE));
        if (!state.error().isEmpty()) {
            return Optional.of(
                    refresh.withNotes(List.of("It failed to generate its applications, and is asked to try again.")));
        }
        return state.generated()
                ? forecast.arrears()
                        .map(listing -> listing.addTo(refresh.withNotes(
                                List.of("Its generators find something new, so it is asked to run them now."))))
                : Optional.empty();
    }

    /** Argo CD's API refuses to save a set with a templated project, so one can be declared only as it is. */
    private static Change unwritable(Declared declared, JsonNode live, Declared.Draft draft) {
        Change change = Change.of(
                declared.subject(), Change.Action.toReach(live.isObject(), draft.comparison()), draft.comparison());
        boolean same = !declared.compareObjects(live, draft.object(), declared.ownership())
                .differs();
        if (draft.needsWrite() && same && Ownership.ownerOf(live).isEmpty()) {
            return Change.of(declared.subject(), Change.Action.NONE, Comparison.SAME)
                    .withNotes(List.of(
                            "Argo CD's API cannot save a set whose project is a template, so no owner is recorded"
                                    + " on it, and it is never pruned. Core mode can record one."));
        }
        if (draft.needsWrite()) {
            declared.planning()
                    .problems()
                    .addAbout(
                            declared.document(),
                            PROJECT,
                            "is a template, and Argo CD's API refuses to save such a set. Use core mode, or write one set for each project.");
        }
        return change;
    }

    private static String project(JsonNode set) {
        return Json.text(set, PROJECT);
    }

    private static List<String> droppedKeys(Declared declared, JsonNode live) {
        Ownership recorded = Ownership.recordedOn(live).orElse(Ownership.NONE);
        return Stream.of("labels", "annotations")
                .flatMap(map -> Json.keys(recorded.share(live.path("metadata")).path(map)).stream()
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
