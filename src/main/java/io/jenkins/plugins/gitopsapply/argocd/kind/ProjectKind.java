package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.ProjectCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.Type;
import io.jenkins.plugins.gitopsapply.argocd.sync.Deletion;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** AppProject. */
final class ProjectKind implements Kind {
    private static final String TYPE = "v1alpha1AppProject";

    @Override
    public String name() {
        return Crds.PROJECT;
    }

    @Override
    public Optional<Type> type(Schema schema) {
        return Optional.of(schema.type(TYPE));
    }

    @Override
    public List<Document> check(Document document, Planning planning) {
        // Tokens in an export may have been revoked since, and sending them would bring them back.
        document.tree().at("/spec/roles").forEach(role -> {
            if (role instanceof ObjectNode object) {
                object.remove("jwtTokens");
            }
        });
        if (Envelope.check(document, planning.schema().type(TYPE), planning)) {
            new ProjectCheck(document, planning.problems()).check();
        }
        Envelope.checkAtHome(document, "projects", planning);
        return List.of(document);
    }

    @Override
    public Subject subject(Document document, Server server) {
        return new Subject(name(), document.name(), null);
    }

    @Override
    public List<ObjectNode> list(Query query, Planning planning) {
        return Json.objects(
                planning.client().get("list projects", Route.to("projects")).path("items"));
    }

    @Override
    public ObjectNode export(ObjectNode live, Planning planning) {
        return Envelope.export(name(), live, Meaning::ofProject);
    }

    @Override
    public List<Decision> plan(List<Document> documents, Planning planning) {
        Map<String, JsonNode> listed = new HashMap<>();
        if (documents.size() > 1) {
            list(Query.ALL, planning).forEach(item -> listed.put(Json.text(item, "/metadata/name"), item));
        }
        return Parallel.map(documents, document -> {
            var declared = new Declared(document, subject(document, planning.server()), Meaning::ofProject, planning);
            // A list leaves out what RBAC hides; only a read tells that from what is absent.
            JsonNode live = Optional.ofNullable(listed.get(document.name()))
                    .orElseGet(() -> planning.context().retry().call(() -> read(document.name(), planning.client())));
            return planning.destroys() ? destroy(declared, live) : apply(declared, live);
        });
    }

    static JsonNode read(String name, Client client) {
        return client.findOnce("read AppProject \"" + name + "\"", Route.to("projects", name));
    }

    private static Decision apply(Declared declared, JsonNode live) {
        Subject subject = declared.subject();
        Declared.Draft draft = declared.over(live);
        var writer = new ProjectWriter(declared, draft);
        Decision decision = declared.decide(live, draft, Stage.PROJECTS, writer::save);
        Change change = decision.change()
                .withUrl(declared.planning().server().pages() + "/settings/projects/" + subject.name())
                .withNotes(RoleTokens.revocations(live, draft.object()));
        List<Write> writes = writer.needsTwoSteps(live)
                ? List.of(
                        Stage.PROJECTS.write(subject, writer::widen),
                        Stage.NARROW_PROJECTS.write(subject, writer::narrow))
                : decision.writes();
        return new Decision(change, decision.goal(), writes);
    }

    private static Decision destroy(Declared declared, JsonNode live) {
        Planning planning = declared.planning();
        Subject subject = declared.subject();
        if (live.isMissingNode()) {
            return Decision.absent(subject);
        }
        if (subject.name().equals("default")) {
            planning.problems()
                    .add(
                            declared.document(),
                            "/metadata/name",
                            "Argo CD does not let this project be deleted. Leave it out.");
        } else {
            Dependents.ofProject(subject, planning).refuseIfAnyStay(declared.document());
        }
        Change change = declared.deletion(live).withNotes(RoleTokens.revocations(live, Json.object()));
        return Decision.delete(change, List.of(Stage.DELETE_PROJECTS.write(subject, () -> delete(declared, live))));
    }

    private static void delete(Declared declared, JsonNode observed) {
        Subject subject = declared.subject();
        Planning planning = declared.planning();
        Route route = Route.to("projects", subject.name());
        Dependents.ofProject(subject, planning).awaitAll();
        planning.context().retry().run(() -> {
            JsonNode fresh = read(subject.name(), planning.client());
            if (fresh.isObject()) {
                new Recheck(declared, observed).beforeDeletion(fresh);
                planning.client().delete("delete " + subject, planning.client().onlyIfUnchanged(route, fresh));
            }
        });
        planning.watches().add(new Deletion(subject, route));
    }
}
