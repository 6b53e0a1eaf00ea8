package io.jenkins.plugins.gitopsapply.argocd.kind.cluster;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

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
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A cluster, named by its server's URL, since that is what Argo CD knows it by. */
@Restricted(NoExternalUse.class)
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
        var plannedChanges = new ArrayList<PlannedChange>();
        for (Document document : documents) {
            DeclaredObject declared = declare(document, planning);
            JsonNode live = ClusterWriter.find(all, document.name());
            if (live.isMissingNode()) {
                String project = Json.text(document.tree(), "/spec/project");
                VisibilityCheck.check(
                        document, "clusters", (project.isEmpty() ? "" : project + "/") + document.name(), planning);
            }
            if (planning.destroys()) {
                plannedChanges.add(destroy(declared, live));
            } else {
                List<ObjectNode> replaced = all.stream()
                        .filter(other ->
                                other.at("/spec/name").equals(document.tree().at("/spec/name"))
                                        && !planning.declared().contains(new Subject(NAME, server(other), null)))
                        .toList();
                plannedChanges.add(apply(declared, live, replaced));
                replaced.forEach(old -> plannedChanges.add(replace(old, declared)));
            }
        }
        return plannedChanges;
    }

    private DeclaredObject declare(Document document, PlanningContext planning) {
        return new DeclaredObject(
                document, subject(document, planning.server()), SpecNormalizer::withoutZeros, planning);
    }

    /** @param replaced the clusters that have its name now. Nothing is written unless they can be deleted afterwards. */
    private PlannedChange apply(DeclaredObject declared, JsonNode live, List<ObjectNode> replaced) {
        PlannedChange plannedChange = new ClusterWriter(declared, live).decide(() -> {
            checkRename(declared, live);
            replaced.forEach(old -> checkUnused(declareReplaced(old, declared), old));
        });
        if (live.isMissingNode()
                || plannedChange.change().fields().stream()
                        .noneMatch(field -> field.path().startsWith("/metadata/labels"))) {
            return plannedChange;
        }
        PlanningContext planning = declared.planning();
        Predicate<JsonNode> generated = application -> (addresses(application, live) || names(application, live))
                && ApplicationSetState.parentOf(application).isPresent();
        List<String> notes = new DependentApplications(declared.subject(), "", generated, planning)
                .staying().stream()
                        .map(names ->
                                "ApplicationSets generated these applications for it. An ApplicationSet that selects clusters by label deletes its applications once the labels no longer match: "
                                        + names + ".")
                        .toList();
        return new PlannedChange(plannedChange.change().withNotes(notes), plannedChange.goal(), plannedChange.writes());
    }

    private static void checkRename(DeclaredObject declared, JsonNode live) {
        if (live.isMissingNode()
                || declared.over(live).object().at("/spec/name").equals(live.at("/spec/name"))) {
            return;
        }
        PlanningContext planning = declared.planning();
        dependents(declared, application -> names(application, live))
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
        // Argo CD lists this one whether or not it is declared; deleting it only restores its defaults.
        boolean builtIn = declared.subject().name().equals(ServerInfo.IN_CLUSTER);
        if (live.isMissingNode() || (builtIn && OwnershipRecord.recordedOn(live).isEmpty())) {
            return PlannedChange.absent(declared.subject());
        }
        Predicate<JsonNode> needs = application -> builtIn
                ? names(application, live) && !Json.text(live, "/spec/name").equals(ClusterWriter.BUILT_IN_NAME)
                : addresses(application, live) || names(application, live);
        DependentApplications dependents = dependents(declared, needs);
        dependents.refuseIfAnyStay(declared.document());
        return PlannedChange.delete(
                declared.deletion(live),
                List.of(WriteOrder.DELETE_REPOSITORIES_AND_CLUSTERS.write(declared.subject(), () -> {
                    dependents.awaitAll();
                    ClusterWriter.delete(declared, live);
                })));
    }

    /** A name with a new URL is another cluster to Argo CD, so the old one must be deleted. */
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
                                            : ", or replace it with " + argument("adopt") + "."));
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
        dependents(replaced, needs).refuseIfAnyStay(replaced.document());
    }

    /** Applications of any project may use a cluster, and Argo CD leaves the hidden ones out of a list. */
    private static DependentApplications dependents(DeclaredObject cluster, Predicate<JsonNode> needs) {
        PlanningContext planning = cluster.planning();
        if (!planning.client().may("get", "applications", "*/*")) {
            planning.context()
                    .log()
                    .warn("Applications that are hidden from \""
                            + planning.server().user() + "\" may still use " + cluster.subject()
                            + ". To check them all, grant the permission \"applications, get, */*\".");
        }
        return new DependentApplications(cluster.subject(), "", needs, planning);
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
