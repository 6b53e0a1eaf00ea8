package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.check.ApplicationCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.merge.Overlay;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.Type;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Application. */
final class ApplicationKind implements Kind {
    private static final String TYPE = "v1alpha1Application";

    @Override
    public String name() {
        return Crds.APPLICATION;
    }

    @Override
    public Optional<Type> type(Schema schema) {
        return Optional.of(schema.type(TYPE));
    }

    @Override
    public List<Document> check(Document document, Planning planning) {
        JsonNode written = document.tree().path("spec").deepCopy();
        boolean hasSpec = Envelope.check(document, planning.schema().type(TYPE), planning);
        if (planning.merges()) {
            Overlay.restoreNulls(written, document.tree().path("spec"));
        } else if (hasSpec) {
            new ApplicationCheck(document, planning.problems()).check();
        }
        Server server = planning.server();
        if (subject(document, server).namespace() != null && !server.appsInAnyNamespace()) {
            planning.problems()
                    .add(
                            document,
                            "/metadata/namespace",
                            "this Argo CD only reads applications in its own namespace, \"" + server.namespace()
                                    + "\". Write that, and put the workloads' namespace in spec.destination.");
        }
        planning.fates().put(subject(document, server), document.tree());
        return List.of(document);
    }

    @Override
    public Subject subject(Document document, Server server) {
        return Applications.subject(document.tree(), server);
    }

    @Override
    public List<ObjectNode> list(Query query, Planning planning) {
        return Applications.list(query, planning);
    }

    @Override
    public ObjectNode export(ObjectNode live, Planning planning) {
        return Envelope.export(name(), live, Meaning::ofApplication);
    }

    @Override
    public List<Decision> plan(List<Document> documents, Planning planning) {
        List<Declared> all = documents.stream()
                .map(document ->
                        new Declared(document, subject(document, planning.server()), Meaning::ofApplication, planning))
                .toList();

        Map<Subject, JsonNode> observed =
                Applications.observe(all.stream().map(Declared::subject).toList(), planning);
        if (planning.merges()) {
            Merge.check(all, observed, planning);
        }
        var access = new ApplicationAccess(planning);
        return Parallel.map(all, declared -> {
            JsonNode live = observed.getOrDefault(declared.subject(), MissingNode.getInstance());
            if (live.isMissingNode()) {
                access.checkVisible(declared);
            }
            return planning.destroys() ? ApplicationDeletion.decide(declared, live) : apply(declared, live, access);
        });
    }

    private static Decision apply(Declared declared, JsonNode live, ApplicationAccess access) {
        Planning planning = declared.planning();
        Declared.Draft draft = declared.over(live);
        Decision decision =
                declared.decide(live, draft, Stage.APPLICATIONS, () -> new ApplicationWriter(declared, draft).save());
        ApplicationId id = Applications.id(draft.object(), planning.server());
        Change change = decision.change().withUrl(id.page(planning.server().pages()));
        if (change.action() != Change.Action.NONE) {
            change = change.withNotes(access.checkProject(declared, id.project()));
        }
        return planning.deploys()
                .add(declared, live, draft.object(), new Decision(change, decision.goal(), decision.writes()));
    }
}
