package io.jenkins.plugins.gitopsapply.argocd.kind.project;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.ProjectCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.DependentApplications;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.ResourceMetadata;
import io.jenkins.plugins.gitopsapply.argocd.kind.WriteOrder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.PreconditionCheck;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeletionWait;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** AppProject. */
@Restricted(NoExternalUse.class)
public final class ProjectKind implements ObjectKind {
    private static final String TYPE = "v1alpha1AppProject";

    @Override
    public String name() {
        return ArgoCdCrds.PROJECT;
    }

    @Override
    public Optional<SchemaType> type(Schema schema) {
        return Optional.of(schema.type(TYPE));
    }

    @Override
    public List<Document> check(Document document, PlanningContext planning) {
        // Tokens in an export may have been revoked since, and sending them would bring them back.
        document.tree().at("/spec/roles").forEach(role -> {
            if (role instanceof ObjectNode object) {
                object.remove("jwtTokens");
            }
        });
        if (ResourceMetadata.check(document, planning.schema().type(TYPE), planning)) {
            new ProjectCheck(document, planning.problems()).check();
        }
        ResourceMetadata.checkInArgoCdNamespace(document, "projects", planning);
        return List.of(document);
    }

    @Override
    public Subject subject(Document document, ServerInfo server) {
        return new Subject(name(), document.name(), null);
    }

    @Override
    public List<ObjectNode> list(ObjectQuery query, PlanningContext planning) {
        return Json.objects(
                planning.client().get("list projects", ApiRoute.to("projects")).path("items"));
    }

    @Override
    public ObjectNode export(ObjectNode live, PlanningContext planning) {
        return ResourceMetadata.export(name(), live, SpecNormalizer::ofProject);
    }

    @Override
    public List<PlannedChange> plan(List<Document> documents, PlanningContext planning) {
        Map<String, JsonNode> listed = new HashMap<>();
        if (documents.size() > 1) {
            list(ObjectQuery.ALL, planning).forEach(item -> listed.put(Json.text(item, "/metadata/name"), item));
        }
        return Parallel.map(documents, document -> {
            var declared = new DeclaredObject(
                    document, subject(document, planning.server()), SpecNormalizer::ofProject, planning);
            // A list leaves out what RBAC hides; only a read tells that from what is absent.
            JsonNode live = Optional.ofNullable(listed.get(document.name()))
                    .orElseGet(() -> planning.context().retry().call(() -> read(document.name(), planning.client())));
            return planning.destroys() ? destroy(declared, live) : apply(declared, live);
        });
    }

    public static JsonNode read(String name, ArgoCdClient client) {
        return client.findOnce("read AppProject \"" + name + "\"", ApiRoute.to("projects", name));
    }

    private static PlannedChange apply(DeclaredObject declared, JsonNode live) {
        Subject subject = declared.subject();
        DeclaredObject.Draft draft = declared.over(live);
        if (draft.needsWrite()) {
            declared.planning().planned().addChangedProject(declared.document(), live, draft.object());
        }
        var writer = new ProjectWriter(declared, draft);
        PlannedChange plannedChange = declared.decide(live, draft, WriteOrder.PROJECTS, writer::save);
        Change change = plannedChange
                .change()
                .withUrl(declared.planning().server().pages() + "/settings/projects/" + subject.name())
                .withNotes(RoleTokens.revocations(live, draft.object()));
        List<Write> writes = writer.needsTwoSteps(live)
                ? List.of(
                        WriteOrder.PROJECTS.write(subject, writer::widen),
                        WriteOrder.NARROW_PROJECTS.write(subject, writer::narrow))
                : plannedChange.writes();
        return new PlannedChange(change, plannedChange.goal(), writes);
    }

    private static PlannedChange destroy(DeclaredObject declared, JsonNode live) {
        PlanningContext planning = declared.planning();
        Subject subject = declared.subject();
        if (live.isMissingNode()) {
            return PlannedChange.absent(subject);
        }
        if (subject.name().equals("default")) {
            planning.problems()
                    .add(
                            declared.document(),
                            "/metadata/name",
                            "Argo CD does not let this project be deleted. Leave it out.");
        } else {
            DependentApplications.ofProject(subject, planning).refuseIfAnyStay(declared.document());
        }
        Change change = declared.deletion(live).withNotes(RoleTokens.revocations(live, Json.object()));
        return PlannedChange.delete(
                change, List.of(WriteOrder.DELETE_PROJECTS.write(subject, () -> delete(declared, live))));
    }

    private static void delete(DeclaredObject declared, JsonNode observed) {
        Subject subject = declared.subject();
        PlanningContext planning = declared.planning();
        ApiRoute route = ApiRoute.to("projects", subject.name());
        DependentApplications.ofProject(subject, planning).awaitAll();
        planning.context().retry().run(() -> {
            JsonNode fresh = read(subject.name(), planning.client());
            if (fresh.isObject()) {
                new PreconditionCheck(declared, observed).beforeDeletion(fresh);
                planning.client().delete("delete " + subject, planning.client().onlyIfUnchanged(route, fresh));
            }
        });
        planning.waits().add(new DeletionWait(subject, route));
    }
}
