package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.ProjectCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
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
import io.jenkins.plugins.gitopsapply.run.Context;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** AppProject. Argo CD checks its resource version, so a write that lost a race is made again from a fresh read. */
final class ProjectKind implements Kind {
    private static final Duration PAUSE = Duration.ofMillis(250);

    @Override
    public String name() {
        return Kinds.PROJECT;
    }

    @Override
    public Type type(Schema schema) {
        return schema.type("v1alpha1AppProject");
    }

    @Override
    public void check(Document document, Planning planning) {
        // Tokens in an export may have been revoked since, and sending them would bring them back.
        document.tree().at("/spec/roles").forEach(role -> {
            if (role instanceof ObjectNode object) {
                object.remove("jwtTokens");
            }
        });
        if (Envelope.check(document, type(planning.schema()), planning)) {
            new ProjectCheck(document, planning.problems()).check();
        }
        String namespace = Json.text(document.tree(), "/metadata/namespace");
        String home = planning.server().namespace();
        if (!namespace.isEmpty() && !namespace.equals(home)) {
            planning.problems()
                    .add(
                            document,
                            "/metadata/namespace",
                            "its namespace is \"" + namespace
                                    + "\", but Argo CD only reads projects in its own namespace, \"" + home
                                    + "\". Write that, or leave the namespace out.");
        }
    }

    @Override
    public Subject subject(Document document, Server server) {
        return new Subject(name(), document.name(), null);
    }

    @Override
    public List<Decision> plan(List<Document> documents, Planning planning) {
        Client client = planning.client();
        Map<String, JsonNode> listed = new HashMap<>();
        if (documents.size() > 1) {
            client.get("list projects", Route.to("projects"))
                    .path("items")
                    .forEach(item -> listed.put(Json.text(item, "/metadata/name"), item));
        }
        return Parallel.map(documents, document -> {
            var declared = new Declared(document, subject(document, planning.server()), Meaning::ofProject, planning);
            // A list leaves out what RBAC hides; only a read tells that from what is absent.
            JsonNode live = Optional.ofNullable(listed.get(document.name()))
                    .orElseGet(() -> planning.context().retry().call(() -> read(document.name(), client)));
            return planning.destroys() ? destroy(declared, live) : apply(declared, live);
        });
    }

    static JsonNode read(String name, Client client) {
        return client.findOnce("read AppProject \"" + name + "\"", Route.to("projects", name));
    }

    private static Decision apply(Declared declared, JsonNode live) {
        Planning planning = declared.planning();
        Decision decision = declared.decide(
                live, Stage.PROJECTS, planned -> planning.context().retry().run(() -> save(declared, planned)));
        Change change = decision.change()
                .withUrl(planning.server().url() + "/settings/projects/"
                        + declared.subject().name())
                .withNotes(RoleTokens.revocations(live, declared.over(live).object()));
        return new Decision(change, decision.goal(), decision.writes());
    }

    private static void save(Declared declared, Declared.Draft planned) {
        Client client = declared.planning().client();
        Subject subject = declared.subject();
        JsonNode live = read(subject.name(), client);
        Declared.Draft draft = declared.redraft(planned, live);
        if (live instanceof ObjectNode project && draft.needsWrite()) {
            // The whole live object goes back: Argo CD authenticates role tokens against its status.
            project.withObjectProperty("metadata").setAll(draft.object().withObjectProperty("metadata"));
            project.set(
                    "spec",
                    RoleTokens.carriedOver(live.path("spec"), draft.object().path("spec")));
            declared.verify(
                    draft,
                    client.send(
                            "update " + subject,
                            "PUT",
                            Route.to("projects", subject.name()),
                            Json.object().set("project", project)));
        } else if (live.isMissingNode()) {
            declared.verify(
                    draft,
                    client.send(
                            "create " + subject,
                            "POST",
                            Route.to("projects"),
                            Json.object().set("project", draft.object())));
        }
    }

    private static Decision destroy(Declared declared, JsonNode live) {
        Planning planning = declared.planning();
        Subject subject = declared.subject();
        if (live.isMissingNode()) {
            return Decision.absent(subject);
        }
        List<String> staying = Applications.inProject(subject.name(), planning.client())
                .filter(application ->
                        !application.at("/metadata/deletionTimestamp").isTextual())
                .map(application -> Applications.subject(application, planning.server()))
                .filter(application -> !planning.declared().contains(application))
                .map(Subject::qualifiedName)
                .toList();
        if (subject.name().equals("default")) {
            planning.problems()
                    .add(
                            declared.document(),
                            "/metadata/name",
                            "Argo CD does not let this project be deleted. Leave it out.");
        } else if (!staying.isEmpty()) {
            planning.problems()
                    .add(
                            declared.document(),
                            "/metadata/name",
                            "these applications still use it: "
                                    + staying.stream().limit(10).collect(joining(", "))
                                    + ". Destroy or move them first.");
        }
        Change change = declared.deletion(live).withNotes(RoleTokens.revocations(live, Json.object()));
        return Decision.delete(change, List.of(Stage.DELETE_PROJECTS.write(subject, () -> delete(subject, planning))));
    }

    /** Waits for its applications first: Argo CD cannot finish deleting one whose project is gone. */
    private static void delete(Subject subject, Planning planning) {
        Context context = planning.context();
        Route route = Route.to("projects", subject.name());
        Optional<JsonNode> left;
        while ((left = Applications.inProject(subject.name(), planning.client()).findFirst()).isPresent()) {
            String state =
                    subject + " cannot go until " + Applications.subject(left.get(), planning.server()) + " is gone";
            context.log().status(state + ".");
            context.deadline().sleep(PAUSE);
            context.deadline().check(state);
        }
        context.retry().run(() -> {
            if (!read(subject.name(), planning.client()).isMissingNode()) {
                planning.client().delete("delete " + subject, route);
            }
        });
        planning.watches().add(new Deletion(subject, route));
    }
}
