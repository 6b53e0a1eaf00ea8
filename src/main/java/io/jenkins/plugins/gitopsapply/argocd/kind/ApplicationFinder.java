package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.ParentObject;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Finds Applications through lists, since reading a missing one gives the same 403 as reading a hidden one. */
@Restricted(NoExternalUse.class)
public final class ApplicationFinder {
    /** Up to this many are asked for by name, so that a small plan does not download a large server's every object. */
    private static final int FEW = 5;

    private static final Set<String> PLANNED_STATUS = Set.of("conditions", "sourceType", "sourceTypes");

    private ApplicationFinder() {}

    public static Map<Subject, JsonNode> observe(List<Subject> subjects, PlanningContext planning) {
        return observe(subjects, application -> withStatus(application, key -> true), planning);
    }

    /** With only as much of their status as a comparison of specs needs, since the rest would fill the heap. */
    public static Map<Subject, JsonNode> observeSpecs(List<Subject> subjects, PlanningContext planning) {
        return observe(
                subjects,
                application -> withStatus(
                        application,
                        key -> PLANNED_STATUS.contains(key)
                                || (key.equals("history")
                                        && application
                                                .at("/metadata/annotations")
                                                .has(ArgoCdAnnotations.ROLLBACK))),
                planning);
    }

    private static Map<Subject, JsonNode> observe(
            List<Subject> subjects, UnaryOperator<JsonNode> keep, PlanningContext planning) {
        Set<Subject> wanted = Set.copyOf(subjects);
        UnaryOperator<JsonNode> reduce = application -> wanted.contains(subject(application, planning.server()))
                ? keep.apply(application)
                : MissingNode.getInstance();
        Stream<JsonNode> found = subjects.size() <= FEW
                ? subjects.stream()
                        .flatMap(subject -> named(subject.qualifiedName(), planning.server(), planning.client()))
                        .map(reduce)
                        .filter(JsonNode::isObject)
                : list(ApiRoute.to("applications"), reduce, planning.client());
        return found.collect(
                Collectors.toMap(application -> subject(application, planning.server()), application -> application));
    }

    /** All of them. Of their status, only the resources that are Argo CD's own objects are kept. */
    public static List<ObjectNode> allAsParents(ArgoCdClient client) {
        UnaryOperator<JsonNode> reduce = application -> {
            if (application.at("/status/resources") instanceof ArrayNode resources) {
                resources.removeIf(resource -> !ArgoCdCrds.API_VERSION.startsWith(Json.text(resource, "/group") + "/"));
            }
            return withStatus(application, "resources"::equals);
        };
        return list(ApiRoute.to("applications"), reduce, client)
                .map(ObjectNode.class::cast)
                .toList();
    }

    /** Removes the other keys of its status, and its managed fields. */
    private static JsonNode withStatus(JsonNode application, Predicate<String> keys) {
        if (application.path("metadata") instanceof ObjectNode metadata) {
            metadata.remove("managedFields");
        }
        if (application.path("status") instanceof ObjectNode status) {
            status.retain(Json.keys(status).stream().filter(keys).toList());
        }
        return application;
    }

    /** Named ones are read one by one, since a list leaves out the health of their resources. */
    public static List<ObjectNode> list(ObjectQuery query, PlanningContext planning) {
        ArgoCdClient client = planning.client();
        Stream<JsonNode> found = query.names().isEmpty()
                ? list(
                        ApiRoute.to("applications")
                                .with("selector", query.selector().text()),
                        client)
                : query.names().stream()
                        .distinct()
                        .flatMap(name -> named(name, planning.server(), client))
                        .map(application -> id(application, planning.server()))
                        .map(id -> client.get("read " + id.subject(), id.route()));
        return found.map(ObjectNode.class::cast).toList();
    }

    /** Takes NAME or NAMESPACE/NAME. Without a namespace, Argo CD would answer with any application of that name. */
    public static Stream<JsonNode> named(String name, ServerInfo server, ArgoCdClient client) {
        Subject subject = subject(name, server.namespace());
        return list(
                ApiRoute.to("applications")
                        .with("name", subject.name())
                        .with("appNamespace", requireNonNullElse(subject.namespace(), server.namespace())),
                client);
    }

    /** Without their status. */
    public static Stream<JsonNode> inProject(String project, ArgoCdClient client) {
        return list(
                ApiRoute.to("applications").with("projects", project),
                application -> withStatus(application, key -> false),
                client);
    }

    private static Stream<JsonNode> list(ApiRoute route, ArgoCdClient client) {
        return list(route, UnaryOperator.identity(), client);
    }

    private static Stream<JsonNode> list(ApiRoute route, UnaryOperator<JsonNode> reduce, ArgoCdClient client) {
        return client.list("list applications", route, reduce).stream();
    }

    public static Subject subject(JsonNode application, ServerInfo server) {
        String namespace = Json.text(application, "/metadata/namespace");
        boolean inArgoCdNamespace = namespace.isEmpty() || namespace.equals(server.namespace());
        return new Subject(
                ArgoCdCrds.APPLICATION, Json.text(application, "/metadata/name"), inArgoCdNamespace ? null : namespace);
    }

    /** Takes NAME or NAMESPACE/NAME. */
    public static Subject subject(String name, String homeNamespace) {
        int slash = name.indexOf('/');
        String namespace = slash < 0 ? homeNamespace : name.substring(0, slash);
        return new Subject(
                ArgoCdCrds.APPLICATION, name.substring(slash + 1), namespace.equals(homeNamespace) ? null : namespace);
    }

    /** The paths in a live object that have ever held a secret variable's value. */
    public static Set<String> secretPaths(JsonNode live) {
        return Set.copyOf(
                OwnershipRecord.recordedOn(live).orElse(OwnershipRecord.NONE).everSecret());
    }

    /** Registers the values at those paths for masking, in a run that is not given the variables. */
    public static void learnSecrets(JsonNode application, JsonNode live, Secrets secrets) {
        OwnershipRecord record = OwnershipRecord.recordedOn(live).orElse(OwnershipRecord.NONE);
        Leaves.of(Json.object().set("spec", application.path("spec"))).forEach((path, value) -> {
            if (record.isSecret(path, value)) {
                secrets.addIndirect(value.asText());
            }
        });
    }

    /** Names the ApplicationSet or parent application that would revert a change from {@code live} to {@code desired}. */
    public static Optional<String> revertingParent(
            JsonNode live, JsonNode desired, String kind, ServerInfo server, ArgoCdClient client) {
        return ParentObject.of(live, kind, server, client)
                .filter(parent -> parent.reverts(live, desired, kind))
                .map(parent -> parent.describe(live, kind));
    }

    public static ApplicationId id(JsonNode application, ServerInfo server) {
        Subject subject = subject(application, server);
        String project = Json.text(application, "/spec/project");
        return new ApplicationId(
                subject,
                requireNonNullElse(subject.namespace(), server.namespace()),
                project.isEmpty() ? "default" : project);
    }
}
