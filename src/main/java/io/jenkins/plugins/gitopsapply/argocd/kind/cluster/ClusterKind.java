package io.jenkins.plugins.gitopsapply.argocd.kind.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclarativeSecret;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.DependentApplications;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListedKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.VisibilityCheck;
import io.jenkins.plugins.gitopsapply.argocd.kind.WriteOrder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.PreconditionCheck;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A cluster, named by its server's URL, since that is what Argo CD knows it by. */
public final class ClusterKind implements ObjectKind {
    public static final String NAME = "Cluster";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String form() {
        return DeclarativeSecret.form(ClusterSecret.LABEL);
    }

    @Override
    public boolean describes(Document document) {
        return DeclarativeSecret.describes(document, ClusterSecret.LABEL);
    }

    @Override
    public Optional<SchemaType> type(Schema schema) {
        return Optional.of(schema.manifest(ClusterSecret.TYPE));
    }

    @Override
    public List<Document> check(Document manifest, PlanningContext planning) {
        return ClusterSecret.read(manifest, planning).stream().toList();
    }

    @Override
    public Subject subject(Document document, ServerInfo server) {
        return new Subject(NAME, document.name(), null);
    }

    @Override
    public List<ObjectNode> list(ObjectQuery query, PlanningContext planning) {
        return ClusterWriter.list(planning);
    }

    @Override
    public ObjectNode export(ObjectNode live, PlanningContext planning) {
        return ClusterSecret.export(live, planning.server());
    }

    @Override
    public List<PlannedChange> plan(List<Document> documents, PlanningContext planning) {
        List<ObjectNode> all = ClusterWriter.list(planning);
        var decisions = new ArrayList<PlannedChange>();
        for (Document document : documents) {
            DeclaredObject declared = declare(document, planning);
            JsonNode live = ClusterWriter.find(all, document.name());
            if (live.isMissingNode()) {
                String project = Json.text(document.tree(), "/spec/project");
                VisibilityCheck.check(
                        document, "clusters", (project.isEmpty() ? "" : project + "/") + document.name(), planning);
            }
            if (planning.destroys()) {
                decisions.add(destroy(declared, live));
            } else {
                List<ObjectNode> replaced = all.stream()
                        .filter(other ->
                                other.at("/spec/name").equals(document.tree().at("/spec/name"))
                                        && !planning.declared().contains(new Subject(NAME, server(other), null)))
                        .toList();
                decisions.add(apply(declared, live, replaced));
                replaced.forEach(old -> decisions.add(replace(old, declared)));
            }
        }
        return decisions;
    }

    private DeclaredObject declare(Document document, PlanningContext planning) {
        return new DeclaredObject(
                document, subject(document, planning.server()), SpecNormalizer::withoutZeros, planning);
    }

    /** @param replaced the clusters that have its name now. Nothing is written unless they can be deleted afterwards. */
    private PlannedChange apply(DeclaredObject declared, JsonNode live, List<ObjectNode> replaced) {
        PlannedChange decision = new ClusterWriter(declared, live).decide(() -> {
            checkRename(declared, live);
            replaced.forEach(old -> checkUnused(declareReplaced(old, declared), old));
        });
        if (live.isMissingNode()
                || decision.change().fields().stream()
                        .noneMatch(field -> field.path().startsWith("/metadata/labels"))) {
            return decision;
        }
        PlanningContext planning = declared.planning();
        Predicate<JsonNode> generated = application -> (addresses(application, live) || names(application, live))
                && ApplicationSetState.parentOf(application).isPresent();
        List<String> notes = new DependentApplications(declared.subject(), "", generated, planning)
                .staying().stream()
                        .map(names -> "ApplicationSets made these applications on it. A set that selects clusters by"
                                + " label deletes its own once the labels no longer match: " + names + ".")
                        .toList();
        return new PlannedChange(decision.change().withNotes(notes), decision.goal(), decision.writes());
    }

    private static void checkRename(DeclaredObject declared, JsonNode live) {
        if (live.isMissingNode()
                || declared.over(live).object().at("/spec/name").equals(live.at("/spec/name"))) {
            return;
        }
        PlanningContext planning = declared.planning();
        new DependentApplications(declared.subject(), "", application -> names(application, live), planning)
                .staying()
                .ifPresent(names -> planning.problems()
                        .add(
                                declared.document(),
                                "",
                                "renaming it would break these applications, whose destination.name is \""
                                        + Json.text(live, "/spec/name") + "\": " + names
                                        + ". Keep the name, or give them the new name or destination.server."));
    }

    private static PlannedChange destroy(DeclaredObject declared, JsonNode live) {
        PlanningContext planning = declared.planning();
        // Argo CD lists this one whether or not it is declared; deleting it only restores its defaults.
        boolean builtIn = declared.subject().name().equals(ServerInfo.IN_CLUSTER);
        if (live.isMissingNode() || (builtIn && OwnershipRecord.recordedOn(live).isEmpty())) {
            return PlannedChange.absent(declared.subject());
        }
        Predicate<JsonNode> needs = application -> builtIn
                ? names(application, live) && !Json.text(live, "/spec/name").equals(ClusterWriter.BUILT_IN_NAME)
                : addresses(application, live) || names(application, live);
        var dependents = new DependentApplications(declared.subject(), "", needs, planning);
        dependents.refuseIfAnyStay(declared.document());
        return PlannedChange.delete(
                declared.deletion(live),
                List.of(WriteOrder.DELETE_REPOSITORIES_AND_CLUSTERS.write(declared.subject(), () -> {
                    dependents.awaitAll();
                    ClusterWriter.delete(declared, live);
                })));
    }

    /** A name with a new URL is another cluster to Argo CD, so the old one has to go. */
    private PlannedChange replace(ObjectNode old, DeclaredObject successor) {
        PlanningContext planning = successor.planning();
        DeclaredObject declared = declareReplaced(old, successor);
        String cause = "its name \"" + Json.text(old, "/spec/name") + "\" now belongs to "
                + successor.subject().name();
        if (server(old).equals(ServerInfo.IN_CLUSTER)
                || (OwnershipRecord.recordedOn(old).isEmpty()
                        && !planning.settings().has(ApplyOptions.Switch.ADOPT))) {
            planning.problems()
                    .add(
                            declared.document(),
                            "",
                            "it would be replaced, since " + cause + ". Choose another name"
                                    + (server(old).equals(ServerInfo.IN_CLUSTER)
                                            ? "."
                                            : ", or adopt it (adopt: true, or --adopt)."));
        }
        Change change = declared.deletion(old)
                .withNotes(List.of("It is replaced: " + cause + ". Nothing that runs on it is deleted."));
        return PlannedChange.consequence(
                change, List.of(WriteOrder.DELETE_REPLACED_CLUSTERS.write(declared.subject(), () -> {
                    checkUnused(declared, old);
                    new PreconditionCheck(declared, old).failOnProblems();
                    ClusterWriter.delete(declared, old);
                })));
    }

    private DeclaredObject declareReplaced(ObjectNode old, DeclaredObject successor) {
        ObjectNode identity = ListedKind.object(server(old), Json.object()).put("kind", NAME);
        return declare(successor.document().part("", identity), successor.planning());
    }

    /** Applications that name the cluster follow the name, and an ApplicationSet generates its own again. */
    private static void checkUnused(DeclaredObject replaced, JsonNode live) {
        Predicate<JsonNode> needs = application -> addresses(application, live)
                && ApplicationSetState.parentOf(application).isEmpty();
        new DependentApplications(replaced.subject(), "", needs, replaced.planning())
                .refuseIfAnyStay(replaced.document());
    }

    private static boolean addresses(JsonNode application, JsonNode cluster) {
        return Json.text(application, "/spec/destination/server")
                .replaceFirst("/+$", "")
                .equals(server(cluster));
    }

    private static boolean names(JsonNode application, JsonNode cluster) {
        return application.at("/spec/destination/name").equals(cluster.at("/spec/name"));
    }

    private static String server(JsonNode cluster) {
        return Json.text(cluster, "/metadata/name");
    }
}
