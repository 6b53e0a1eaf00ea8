package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.check.ApplicationCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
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
import io.jenkins.plugins.gitopsapply.argocd.kind.prediction.PlannedApplication;
import io.jenkins.plugins.gitopsapply.argocd.merge.SpecMerger;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.PredictedSync;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Application. */
@Restricted(NoExternalUse.class)
public final class ApplicationKind implements ObjectKind {
    private static final String TYPE = "v1alpha1Application";

    @Override
    public String name() {
        return ArgoCdCrds.APPLICATION;
    }

    @Override
    public Optional<SchemaType> type(Schema schema) {
        return Optional.of(schema.type(TYPE));
    }

    @Override
    public List<Document> check(Document document, PlanningContext planning) {
        JsonNode written = document.tree().path("spec").deepCopy();
        boolean hasSpec = ResourceMetadata.check(document, planning.schema().type(TYPE), planning);
        if (planning.merges()) {
            SpecMerger.restoreNulls(written, document.tree().path("spec"));
        } else if (hasSpec) {
            new ApplicationCheck(document, planning.problems()).check();
        }
        ServerInfo server = planning.server();
        if (subject(document, server).namespace() != null && !server.appsInAnyNamespace()) {
            planning.problems()
                    .add(
                            document,
                            "/metadata/namespace",
                            "this Argo CD only reads applications in its own namespace, \"" + server.namespace()
                                    + "\". Write that, and put the workloads' namespace in spec.destination.");
        }
        planning.finalStates().put(subject(document, server), document.tree());
        return List.of(document);
    }

    @Override
    public Subject subject(Document document, ServerInfo server) {
        return ApplicationFinder.subject(document.tree(), server);
    }

    @Override
    public List<ObjectNode> list(ObjectQuery query, PlanningContext planning) {
        return ApplicationFinder.list(query, planning);
    }

    @Override
    public ObjectNode export(ObjectNode live, PlanningContext planning) {
        return ResourceMetadata.export(name(), live, SpecNormalizer::ofApplication);
    }

    @Override
    public List<PlannedChange> plan(List<Document> documents, PlanningContext planning) {
        List<DeclaredObject> all = documents.stream()
                .map(document -> new DeclaredObject(
                        document, subject(document, planning.server()), SpecNormalizer::ofApplication, planning))
                .toList();

        List<Subject> subjects = all.stream().map(DeclaredObject::subject).toList();
        Map<Subject, JsonNode> observed =
                planning.destroys() || !planning.settings().deploy().options().isEmpty()
                        ? ApplicationFinder.observe(subjects, planning)
                        : ApplicationFinder.observeSpecs(subjects, planning);
        if (planning.merges()) {
            PartialManifest.check(all, observed, planning);
        }
        var access = new ApplicationAccess(planning);
        Function<DeclaredObject, JsonNode> live = declared -> {
            JsonNode found = observed.getOrDefault(declared.subject(), MissingNode.getInstance());
            if (found.isMissingNode()) {
                access.checkVisible(declared);
            }
            return found;
        };
        if (planning.destroys()) {
            var renamed = new RenamedApplications(planning);
            return Parallel.map(all, declared -> ApplicationDeletion.decide(declared, live.apply(declared), renamed));
        }
        return Parallel.map(all, declared -> apply(declared, live.apply(declared), access));
    }

    private static PlannedChange apply(DeclaredObject declared, JsonNode live, ApplicationAccess access) {
        PlanningContext planning = declared.planning();
        DeclaredObject.Draft draft = declared.over(live);
        PlannedChange plannedChange = declared.decide(
                live, draft, WriteOrder.APPLICATIONS, () -> new ApplicationWriter(declared, draft).save());
        ApplicationId id = ApplicationFinder.id(draft.object(), planning.server());
        Change change = plannedChange.change().withUrl(id.page(planning.server().pages()));
        if (change.action() != Change.Action.NONE
                && planning.context().options().action().writes()) {
            access.checkProject(declared, id.project());
        }
        PlannedChange deployed = planning.deploys()
                .add(
                        declared,
                        live,
                        draft.object(),
                        new PlannedChange(change, plannedChange.goal(), plannedChange.writes()));
        // A commit that the spec does not name comes from a refresh that has just rendered it.
        boolean refreshed = deployed.change().revision() != null
                && (change.action() == Change.Action.NONE
                        || PredictedSync.fromSpec(draft.object()).revisions().isEmpty());
        planning.planned()
                .add(new PlannedApplication(
                        declared.document(), id, live, draft.object().path("spec"), refreshed));
        return deployed;
    }
}
