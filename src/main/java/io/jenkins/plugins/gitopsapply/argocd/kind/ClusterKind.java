package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.Type;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Field;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A cluster, named by its server's URL, since that is what Argo CD knows it by. */
final class ClusterKind implements Kind {
    static final String NAME = "Cluster";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String form() {
        return SecretForm.form(ClusterForm.LABEL);
    }

    @Override
    public boolean describes(Document document) {
        return SecretForm.describes(document, ClusterForm.LABEL);
    }

    @Override
    public Optional<Type> type(Schema schema) {
        return Optional.of(schema.manifest(ClusterForm.TYPE));
    }

    @Override
    public List<Document> check(Document manifest, Planning planning) {
        return ClusterForm.read(manifest, planning).stream().toList();
    }

    @Override
    public Subject subject(Document document, Server server) {
        return new Subject(NAME, document.name(), null);
    }

    @Override
    public List<ObjectNode> list(Query query, Planning planning) {
        return ClusterWriter.list(planning);
    }

    @Override
    public ObjectNode export(ObjectNode live, Planning planning) {
        return ClusterForm.export(live, planning.server());
    }

    @Override
    public List<Decision> plan(List<Document> documents, Planning planning) {
        List<ObjectNode> all = ClusterWriter.list(planning);
        var decisions = new ArrayList<Decision>();
        for (Document document : documents) {
            Declared declared = declare(document, planning);
            JsonNode live = ClusterWriter.find(all, document.name());
            if (live.isMissingNode()) {
                String project = Json.text(document.tree(), "/spec/project");
                Visibility.check(
                        document, "clusters", (project.isEmpty() ? "" : project + "/") + document.name(), planning);
            }
            if (planning.destroys()) {
                decisions.add(destroy(declared, live));
            } else {
                decisions.add(apply(declared, live));
                all.stream()
                        .filter(other ->
                                other.at("/spec/name").equals(document.tree().at("/spec/name"))
                                        && !planning.declared().contains(new Subject(NAME, server(other), null)))
                        .forEach(old -> decisions.add(replace(old, declared)));
            }
        }
        return decisions;
    }

    private Declared declare(Document document, Planning planning) {
        return new Declared(document, subject(document, planning.server()), Meaning::withoutZeros, planning);
    }

    private static Decision apply(Declared declared, JsonNode live) {
        Decision decision = new ClusterWriter(declared, live).decide();
        if (live.isMissingNode()) {
            return decision;
        }
        Planning planning = declared.planning();
        List<String> paths =
                decision.change().fields().stream().map(Field::path).toList();
        if (paths.contains("/spec/name")) {
            new Dependents(declared.subject(), "", application -> names(application, live), planning)
                    .staying()
                    .ifPresent(names -> planning.problems()
                            .add(
                                    declared.document(),
                                    "",
                                    "renaming it would break these applications, whose destination.name is \""
                                            + Json.text(live, "/spec/name") + "\": " + names
                                            + ". Keep the name, or give them the new name or destination.server."));
        }
        if (paths.stream().noneMatch(path -> path.startsWith("/metadata/labels"))) {
            return decision;
        }
        Predicate<JsonNode> generated = application -> (addresses(application, live) || names(application, live))
                && ApplicationSetState.parentOf(application).isPresent();
        List<String> notes = new Dependents(declared.subject(), "", generated, planning)
                .staying().stream()
                        .map(names -> "ApplicationSets made these applications on it. A set that selects clusters by"
                                + " label deletes its own once the labels no longer match: " + names + ".")
                        .toList();
        return new Decision(decision.change().withNotes(notes), decision.goal(), decision.writes());
    }

    private static Decision destroy(Declared declared, JsonNode live) {
        Planning planning = declared.planning();
        // Argo CD lists this one whether or not it is declared; deleting it only restores its defaults.
        boolean builtIn = declared.subject().name().equals(Server.IN_CLUSTER);
        if (live.isMissingNode() || (builtIn && Ownership.recordedOn(live).isEmpty())) {
            return Decision.absent(declared.subject());
        }
        Predicate<JsonNode> needs = application -> builtIn
                ? names(application, live) && !Json.text(live, "/spec/name").equals(ClusterWriter.BUILT_IN_NAME)
                : addresses(application, live) || names(application, live);
        var dependents = new Dependents(declared.subject(), "", needs, planning);
        dependents.refuseIfAnyStay(declared.document());
        return Decision.delete(
                declared.deletion(live),
                List.of(Stage.DELETE_REPOSITORIES_AND_CLUSTERS.write(declared.subject(), () -> {
                    dependents.awaitAll();
                    ClusterWriter.delete(declared.subject(), planning);
                })));
    }

    /** A name with a new URL is another cluster to Argo CD, so the old one has to go. */
    private Decision replace(ObjectNode old, Declared successor) {
        Planning planning = successor.planning();
        ObjectNode identity = ListedKind.object(server(old), Json.object()).put("kind", NAME);
        Declared declared = declare(successor.document().part("", identity), planning);
        String cause = "its name \"" + Json.text(old, "/spec/name") + "\" now belongs to "
                + successor.subject().name();
        if (server(old).equals(Server.IN_CLUSTER)
                || (Ownership.recordedOn(old).isEmpty() && !planning.settings().has(Settings.Switch.ADOPT))) {
            planning.problems()
                    .add(
                            declared.document(),
                            "",
                            "it would be replaced, since " + cause + ". Choose another name"
                                    + (server(old).equals(Server.IN_CLUSTER)
                                            ? "."
                                            : ", or adopt it (adopt: true, or --adopt)."));
        }
        // Those that name the cluster follow the name, and a set regenerates its own.
        Predicate<JsonNode> needs = application -> addresses(application, old)
                && ApplicationSetState.parentOf(application).isEmpty();
        new Dependents(declared.subject(), "", needs, planning).refuseIfAnyStay(declared.document());
        Change change = declared.deletion(old)
                .withNotes(List.of("It is replaced: " + cause + ". Nothing that runs on it is deleted."));
        return Decision.consequence(
                change,
                List.of(Stage.DELETE_REPLACED_CLUSTERS.write(
                        declared.subject(), () -> ClusterWriter.delete(declared.subject(), planning))));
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
