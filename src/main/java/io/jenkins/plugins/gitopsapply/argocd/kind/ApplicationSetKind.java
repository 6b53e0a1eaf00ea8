package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.ApplicationSetCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.client.Marks;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.Type;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Generation;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** ApplicationSet. */
final class ApplicationSetKind implements Kind {
    private static final String TYPE = "v1alpha1ApplicationSet";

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

    static JsonNode read(Declared declared) {
        return declared.planning().client().findOnce("read " + declared.subject(), route(declared.subject()));
    }

    private static Decision apply(Declared declared, JsonNode observed, ApplicationAccess access) {
        Planning planning = declared.planning();
        JsonNode live = withoutDroppedKeysOnRecord(declared, observed);
        Declared.Draft draft = declared.over(live);
        Decision decision = declared.decide(live, draft, Stage.APPLICATIONS, () -> save(declared, draft));
        boolean waits = planning.settings().has(Settings.Switch.WAIT);
        Change change = decision.change().withNotes(droppedKeys(declared, observed));
        if (change.action() != Change.Action.NONE) {
            String project = Json.text(draft.object(), "/spec/template/spec/project");
            List<String> missingProject = access.checkProject(declared, project);
            change = missingProject.isEmpty()
                    ? new GenerationForecast(declared, live).describe(change, draft.object())
                    : change.withNotes(missingProject);
        }
        List<Write> writes = waits
                ? List.of(Stage.APPLICATIONS.write(declared.subject(), () -> save(declared, draft)))
                : decision.writes();
        return new Decision(change, decision.goal(), writes);
    }

    /** Argo CD merges a set's labels and annotations, so one that is no longer declared can only be let go. */
    private static JsonNode withoutDroppedKeysOnRecord(Declared declared, JsonNode live) {
        JsonNode copy = live.deepCopy();
        Ownership.recordedOn(live).ifPresent(recorded -> {
            if (copy.at("/metadata/annotations") instanceof ObjectNode annotations) {
                annotations.put(
                        Ownership.ANNOTATION,
                        recorded.withKeysOnlyOf(declared.ownership()).text());
            }
        });
        return copy;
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

    /** A set has no observed generation. To wait for one, we ask for a refresh, which its controller clears when done. */
    private static void save(Declared declared, Declared.Draft planned) {
        Planning planning = declared.planning();
        boolean waits = planning.settings().has(Settings.Switch.WAIT);
        JsonNode before = planning.context().retry().call(() -> {
            JsonNode live = withoutDroppedKeysOnRecord(declared, read(declared));
            Declared.Draft draft = declared.redraft(planned, live);
            if (waits) {
                draft.object().withObject("/metadata/annotations").put(Marks.SET_REFRESH, "true");
            }
            if (draft.needsWrite() || waits) {
                String attempt = (live.isObject() ? "update " : "create ") + declared.subject();
                Route route = Route.to("applicationsets").with("upsert", live.isObject());
                declared.verify(draft, planning.client().send(attempt, "POST", route, draft.object()));
            }
            return live;
        });
        if (waits) {
            planning.watches().add(Generation.after(declared.subject(), route(declared.subject()), before));
        }
    }
}
