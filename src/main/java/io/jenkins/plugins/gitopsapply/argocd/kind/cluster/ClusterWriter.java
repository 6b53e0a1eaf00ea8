package io.jenkins.plugins.gitopsapply.argocd.kind.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListedKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.WriteOrder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.PreconditionCheck;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import java.net.URLEncoder;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** Plans and saves one cluster. Argo CD erases whatever a whole update leaves out, so without a login none is sent. */
final class ClusterWriter {
    static final String BUILT_IN_NAME = "in-cluster";

    private static final ApiRoute ROUTE = ApiRoute.to("clusters");
    private static final List<String> SPEC = List.of("name", "project", "namespaces", "shard", "clusterResources");
    private static final JsonNode BUILT_IN =
            ListedKind.object(ServerInfo.IN_CLUSTER, Json.object().put("name", BUILT_IN_NAME));
    private static final Pattern REFUSED_LOGIN = Pattern.compile("Unauthorized|provide credentials|x509");

    private final DeclaredObject declared;
    private final JsonNode observed;
    private final PlanningContext planning;
    private final ClusterFingerprints fingerprints;
    private final boolean keepsConfig;

    ClusterWriter(DeclaredObject declared, JsonNode observed) {
        this.declared = declared;
        this.observed = observed;
        this.planning = declared.planning();
        this.fingerprints = new ClusterFingerprints(
                declared.subject().name(),
                declared.document().tree().at("/spec/config"),
                planning.server().version(),
                planning.context().secrets());
        this.keepsConfig = fingerprints.wouldErase(observed);
    }

    static List<ObjectNode> list(PlanningContext planning) {
        return Json.items(planning.client().get("list clusters", ROUTE).path("items"))
                .map(item -> shape(item, planning))
                .toList();
    }

    static JsonNode find(List<ObjectNode> clusters, String server) {
        return clusters.stream()
                .filter(cluster -> Json.text(cluster, "/metadata/name").equals(server))
                .<JsonNode>map(cluster -> cluster)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** @param observed the cluster as the plan saw it */
    static void delete(DeclaredObject declared, JsonNode observed) {
        PlanningContext planning = declared.planning();
        Subject subject = declared.subject();
        planning.context().retry().run(() -> {
            JsonNode fresh = find(list(planning), subject.name());
            if (fresh.isObject() && !isBuiltIn(fresh)) {
                new PreconditionCheck(declared, observed).beforeDeletion(fresh);
                if (!ClusterFingerprints.stored(fresh).equals(ClusterFingerprints.stored(observed))) {
                    throw PreconditionCheck.changedSincePlan(subject, "someone else has changed its config");
                }
                planning.client().delete("delete " + subject, ROUTE.below(subject.name()));
            }
        });
    }

    private static ObjectNode shape(JsonNode item, PlanningContext planning) {
        ObjectNode spec = SpecNormalizer.withoutZeros(item).retain(SPEC);
        ObjectNode cluster = ListedKind.object(
                Json.text(item, "/server"),
                spec.set(
                        "config",
                        ClusterFingerprints.visible(
                                item.path("config"), planning.server().version())));
        cluster.withObjectProperty("metadata")
                .setAll(SpecNormalizer.withoutZeros(item).retain("labels", "annotations"));
        return cluster.set("status", SpecNormalizer.withoutZeros(item.path("info")));
    }

    /** @param checkDependents reports the applications that the write would break; it runs again just before the write */
    PlannedChange decide(Runnable checkDependents) {
        if (keepsConfig) {
            keepConfig();
        }
        JsonNode live = comparable(observed);
        DeclaredObject.Draft draft = declared.over(live);
        checkDependents.run();
        Runnable save = () -> {
            checkDependents.run();
            new PreconditionCheck(declared, observed).failOnProblems();
            save(draft);
        };
        PlannedChange plannedChange = declared.decide(live, draft, WriteOrder.REPOSITORIES_AND_CLUSTERS, save);
        Change change = plannedChange
                .change()
                .withUrl(planning.server().pages() + "/settings/clusters/"
                        + URLEncoder.encode(declared.subject().name(), UTF_8));
        String goal = declared.subject() + " "
                + Digest.fingerprint(Redaction.of(
                        declared.document().tree(), planning.context().secrets(), Set.of()));
        if (isBuiltIn(observed)) {
            change = overBuiltIn(change);
        } else if (observed.isObject() && !keepsConfig) {
            change = withHidden(change);
        }
        return new PlannedChange(
                change,
                goal,
                change.action() == Change.Action.NONE
                        ? List.of()
                        : List.of(WriteOrder.REPOSITORIES_AND_CLUSTERS.write(declared.subject(), save)));
    }

    /** Whether it is as Argo CD lists its own cluster while that has no Secret. */
    private static boolean isBuiltIn(JsonNode cluster) {
        return SpecNormalizer.withoutZeros(cluster).retain("metadata", "spec").equals(BUILT_IN);
    }

    private Change overBuiltIn(Change change) {
        if (isBuiltIn(declared.document().tree())) {
            return Change.of(declared.subject(), Change.Action.NONE, Comparison.SAME)
                    .withUrl(change.url());
        }
        return change.action() == Change.Action.NONE
                ? change
                : change.withAction(Change.Action.CREATE)
                        .withNotes(
                                List.of("Argo CD lists its own cluster without a Secret, and this creates one. Cluster"
                                        + " generators that have a selector can then match it, and deploy to it."));
    }

    private Change withHidden(Change change) {
        if (loginIsRefused()) {
            return change.withAction(Change.Action.UPDATE)
                    .withNotes(List.of(
                            "Argo CD's stored login or CA does not work, so an apply sends the declared ones."));
        }
        if (!fingerprints.unhashed().isEmpty()) {
            return change.withUnverified("Argo CD does not show its " + String.join(", ", fingerprints.unhashed())
                    + ", and a stored hash could reveal a secret. So a plan cannot tell what has changed there, and"
                    + " an apply sends its config.");
        }
        return ClusterFingerprints.isOn(observed) || change.action() == Change.Action.NONE
                ? change
                : change.withNotes(
                        List.of("Argo CD does not show its credentials. The declared ones replace them all."));
    }

    /** The hashes say what the plugin last sent, and someone may have overwritten that since. */
    private boolean loginIsRefused() {
        JsonNode connection = observed.at("/status/connectionState");
        return Json.text(connection, "/status").equals("Failed")
                && REFUSED_LOGIN.matcher(Json.text(connection, "/message")).find();
    }

    private void keepConfig() {
        ObjectNode spec = declared.document().tree().withObjectProperty("spec");
        ObjectNode wanted = ClusterFingerprints.visible(
                spec.path("config"), planning.server().version());
        if (spec.has("config") && !(wanted.equals(observed.at("/spec/config")) && fingerprints.isPartOf(observed))) {
            planning.problems()
                    .add(
                            declared.document(),
                            "",
                            "changing its config would erase the login that Argo CD hides. Declare the login too, or"
                                    + " \"bearerToken\": \"\" for none.");
        }
        spec.set("config", spec.has("config") ? wanted : observed.at("/spec/config"));
    }

    private JsonNode comparable(JsonNode live) {
        return keepsConfig ? live : fingerprints.reveal(live);
    }

    private void save(DeclaredObject.Draft planned) {
        var attempted = new AtomicBoolean();
        planning.context().retry().run(() -> {
            JsonNode fresh = find(list(planning), declared.subject().name());
            JsonNode live = comparable(fresh);
            if (declared.over(live).needsWrite()
                    || (!keepsConfig
                            && (loginIsRefused() || !fingerprints.unhashed().isEmpty()))) {
                if (!attempted.getAndSet(true)) {
                    checkAsPlanned(fresh);
                }
                DeclaredObject.Draft draft = declared.redraft(planned, live);
                declared.verify(draft.object(), comparable(shape(write(body(draft.object()), live), planning)));
            }
        });
    }

    /** A cluster has no UID, and a write must not replace a config that the plan did not see. */
    private void checkAsPlanned(JsonNode fresh) {
        if (fresh.isObject() != observed.isObject()) {
            throw PreconditionCheck.changedSincePlan(
                    declared.subject(), "someone else has " + (fresh.isObject() ? "created" : "deleted") + " it");
        }
        if (keepsConfig
                ? !fresh.at("/spec/config").equals(observed.at("/spec/config"))
                : fingerprints.wouldErase(fresh)) {
            throw PreconditionCheck.changedSincePlan(declared.subject(), "someone else has changed its config");
        }
    }

    private ObjectNode body(ObjectNode cluster) {
        ObjectNode body = cluster.withObjectProperty("spec")
                .deepCopy()
                .put("server", declared.subject().name());
        body.setAll(cluster.withObjectProperty("metadata").deepCopy().retain("labels", "annotations"));
        if (!keepsConfig) {
            body.withObjectProperty("annotations").put(ClusterFingerprints.ANNOTATION, fingerprints.text());
        }
        return body;
    }

    private JsonNode write(ObjectNode body, JsonNode live) {
        ApiRoute route = ROUTE.below(declared.subject().name());
        if (live.isMissingNode()) {
            return send("create", "POST", ROUTE, body);
        }
        if (!keepsConfig) {
            return send("update", "PUT", route, body);
        }
        JsonNode wanted = shape(body, planning);
        // Labels go first, so that no generator sees a new Secret of Argo CD's own cluster without them.
        if (!wanted.at("/metadata/labels").equals(live.at("/metadata/labels"))) {
            send("update", "PUT", route.with("updatedFields", "labels"), body);
        }
        SPEC.stream()
                .filter(field -> !wanted.at("/spec/" + field).equals(live.at("/spec/" + field)))
                .forEach(field -> send("update", "PUT", route.with("updatedFields", field), body));
        // The ownership record is written last, so that after an interrupted run it still names the labels to remove.
        return send("update", "PUT", route.with("updatedFields", "annotations"), body);
    }

    private JsonNode send(String verb, String method, ApiRoute route, JsonNode body) {
        try {
            return planning.client().send(verb + " " + declared.subject(), method, route, body);
        } catch (ApiError e) {
            if (e.denied() || e.isTransient()) {
                throw e;
            }
            // The cluster's own 401 comes back as Argo CD's.
            throw new Failure(
                            e.explanation().cause(),
                            "Check that Argo CD can reach the cluster, and that the cluster accepts these credentials.")
                    .causedBy(e);
        }
    }
}
