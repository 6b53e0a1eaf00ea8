package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.cluster.ClusterKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.repository.RepositoryKind;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The projects and clusters as this run would leave them. Each is read once, and only when it is asked for. */
final class ServerAfterRun {
    private final PlanningContext planning;
    private final Map<String, PlannedObjects.ChangedProject> changedProjects;
    private final List<Document> declaredRepositories;
    private final List<KnownCluster> declaredClusters;
    private final Map<ApiRoute, Optional<JsonNode>> answers = new ConcurrentHashMap<>();
    private final Map<String, Optional<ProjectRules>> rules = new ConcurrentHashMap<>();
    private final Map<List<String>, Boolean> permissions = new ConcurrentHashMap<>();

    ServerAfterRun(List<Document> declared, PlanningContext planning) {
        this.planning = planning;
        this.changedProjects = planning.planned().projects();
        this.declaredRepositories = declared.stream()
                .filter(document -> document.kind().equals(RepositoryKind.NAME))
                .toList();
        this.declaredClusters = declared.stream()
                .filter(document -> document.kind().equals(ClusterKind.NAME))
                .map(document ->
                        KnownCluster.of(document.name(), document.tree().path("spec")))
                .toList();
    }

    /** A missing node for one that will not exist; empty where this credential may not read it. */
    Optional<JsonNode> project(String name) {
        PlannedObjects.ChangedProject changed = changedProjects.get(name);
        return changed == null ? read(ApiRoute.to("projects", name)) : Optional.of(changed.project());
    }

    /** Empty where they are not known. In core mode, a project's repositories, clusters and global projects are not. */
    Optional<ProjectRules> rules(String name) {
        return rules.computeIfAbsent(
                name,
                key -> project(name)
                        .filter(project ->
                                project.isObject() && !planning.client().core())
                        .flatMap(project -> details(name)
                                .map(details -> ProjectRules.of(
                                        project,
                                        globals(name, project, details),
                                        repositories(name, details),
                                        clusters(name, details)))));
    }

    /** Whether Argo CD would render this repository for the project now, before any write. */
    boolean permitsNow(String name, String repoUrl) {
        return details(name)
                .filter(details -> ProjectRules.of(
                                details.path("project"),
                                Json.items(details.path("globalProjects")).toList(),
                                urls(details).toList(),
                                List.of())
                        .permitsSource(repoUrl))
                .isPresent();
    }

    private Optional<JsonNode> details(String project) {
        PlannedObjects.ChangedProject changed = changedProjects.get(project);
        return changed != null && changed.live().isMissingNode()
                ? Optional.of(MissingNode.getInstance())
                : read(ApiRoute.to("projects", project, "detailed"));
    }

    private List<JsonNode> globals(String name, JsonNode project, JsonNode details) {
        boolean selectedAsBefore = details.isObject()
                && SpecNormalizer.withoutZeros(details.at("/project/metadata/labels"))
                        .equals(SpecNormalizer.withoutZeros(project.at("/metadata/labels")));
        Stream<JsonNode> globals =
                selectedAsBefore ? Json.items(details.path("globalProjects")) : likelyGlobals(name, project);
        return globals.map(global -> Optional.ofNullable(changedProjects.get(Json.text(global, "/metadata/name")))
                        .map(PlannedObjects.ChangedProject::project)
                        .orElse(global))
                .toList();
    }

    /** Argo CD does not tell the selectors of its global projects. A project whose labels are all among these shows which match. */
    private Stream<JsonNode> likelyGlobals(String name, JsonNode project) {
        Set<Map.Entry<String, JsonNode>> labels = project.at("/metadata/labels").properties();
        var alike = new HashMap<JsonNode, String>();
        read(ApiRoute.to("projects")).stream()
                .flatMap(list -> Json.items(list.path("items")))
                .filter(other ->
                        other.at("/metadata/labels").properties().stream().allMatch(labels::contains))
                .forEach(other -> alike.putIfAbsent(other.at("/metadata/labels"), Json.text(other, "/metadata/name")));
        return alike.values().stream()
                .flatMap(other -> read(ApiRoute.to("projects", other, "globalprojects")).stream())
                .flatMap(list -> Json.items(list.path("items")))
                .filter(global -> !Json.text(global, "/metadata/name").equals(name));
    }

    private List<String> repositories(String project, JsonNode details) {
        Stream<String> declared = declaredRepositories.stream()
                .filter(document -> Json.text(document.tree(), "/spec/project").equals(project))
                .map(Document::name);
        return Stream.concat(urls(details), declared).toList();
    }

    private static Stream<String> urls(JsonNode details) {
        return Json.items(details.path("repositories")).map(repository -> Json.text(repository, "/repo"));
    }

    private List<KnownCluster> clusters(String project, JsonNode details) {
        return afterRun(details.path("clusters"))
                .filter(cluster -> cluster.project().equals(project))
                .toList();
    }

    private Stream<KnownCluster> afterRun(JsonNode live) {
        Stream<KnownCluster> others = Json.items(live)
                .map(cluster -> KnownCluster.of(Json.text(cluster, "/server"), cluster))
                .filter(cluster ->
                        !planning.declared().contains(new Subject(ClusterKind.NAME, cluster.server(), null)));
        return Stream.concat(declaredClusters.stream(), others);
    }

    /** Empty for one that is not registered, or that this credential cannot see. */
    Optional<KnownCluster> cluster(JsonNode destination) {
        KnownCluster wanted = KnownCluster.ofDestination(destination);
        return afterRun(read(ApiRoute.to("clusters"))
                        .orElse(MissingNode.getInstance())
                        .path("items"))
                .filter(cluster -> wanted.server().isEmpty()
                        ? cluster.name().equals(wanted.name())
                        : cluster.server().equals(wanted.server()))
                .findFirst();
    }

    boolean may(String action, String resource, String object) {
        return permissions.computeIfAbsent(
                List.of(action, resource, object), key -> planning.client().may(action, resource, object));
    }

    /** A missing node for what is not found; empty for what this credential may not read. */
    private Optional<JsonNode> read(ApiRoute route) {
        return answers.computeIfAbsent(route, key -> {
            try {
                return Optional.of(planning.client().get("read " + String.join("/", route.segments()), route));
            } catch (ApiError e) {
                if (e.notFound() && route.segments().size() == 2) {
                    return Optional.of(MissingNode.getInstance());
                }
                if (e.denied() || e.notFound()) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }
}
