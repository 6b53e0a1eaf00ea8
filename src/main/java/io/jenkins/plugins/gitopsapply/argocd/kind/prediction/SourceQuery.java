package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One request that has Argo CD's repo server read a source, and writes nothing.
 *
 * @param project the one under which it is asked
 * @param rendered whether the live application is rendered at the source's revision. Argo CD renders no other change
 *     before it is saved, but it finds the revision and the path of any source, and builds a kustomization.
 */
record SourceQuery(PlannedApplication application, int position, String project, JsonNode source, boolean rendered) {
    /** Empty where the live application already has all that can be checked of this source. */
    static Optional<SourceQuery> of(PlannedApplication application, int position, String project) {
        List<JsonNode> before = PlannedApplication.sourcesOf(application.live().path("spec"));
        JsonNode source = application.sources().get(position);
        if (onlyRevisionChanges(application, before, position)) {
            return Optional.of(new SourceQuery(application, position, project, source, true));
        }
        JsonNode checkable = checkable(source);
        return before.stream().map(SourceQuery::checkable).anyMatch(checkable::equals)
                ? Optional.empty()
                : Optional.of(new SourceQuery(application, position, project, checkable, false));
    }

    private static boolean onlyRevisionChanges(PlannedApplication application, List<JsonNode> before, int position) {
        if (before.size() != application.sources().size() || application.spec().has("sourceHydrator")) {
            return false;
        }
        List<JsonNode> was = ApplicationState.sources(application.live().path("spec"));
        List<JsonNode> is = ApplicationState.sources(application.spec());
        return ApplicationState.withoutRevisions(was).equals(ApplicationState.withoutRevisions(is))
                && IntStream.range(0, is.size()).allMatch(i -> was.get(i).equals(is.get(i)) == (i != position))
                && application
                        .live()
                        .at("/spec/destination")
                        .equals(application.spec().path("destination"));
    }

    /** Without what the request ignores, and without what it would judge differently than a sync does. */
    private static JsonNode checkable(JsonNode source) {
        ObjectNode kept =
                SpecNormalizer.withoutZeros(source).retain("repoURL", "targetRevision", "path", "chart", "kustomize");
        if (source.has("plugin") || source.has("directory") || (!kept.has("path") && !kept.has("chart"))) {
            kept.putObject("directory");
        } else if (source.has("helm")) {
            kept.putObject("helm");
        }
        return kept;
    }

    String repoUrl() {
        return Json.text(source, "/repoURL");
    }

    /** Equal for queries that have the same answer. */
    Object identity() {
        return rendered ? application.id() : List.of(project, source);
    }

    /** The query for the root of its repository, which fails for all sources there if it cannot be read at this revision. */
    SourceQuery ofRepository() {
        ObjectNode root = source.<ObjectNode>deepCopy().retain("repoURL", "targetRevision");
        root.put("path", ".").putObject("directory");
        return rendered || source.has("chart") ? this : new SourceQuery(application, position, project, root, false);
    }

    /** Throws Argo CD's error. */
    void send(PlanningContext planning) {
        ArgoCdClient client = planning.client();
        if (rendered) {
            ApplicationId live = ApplicationFinder.id(application.live(), planning.server());
            String revision =
                    source.path("targetRevision").asText("").isEmpty() ? "HEAD" : Json.text(source, "/targetRevision");
            ApiRoute route = live.route().below("manifests");
            client.getOnce(
                    "render " + live.subject(),
                    application.spec().path("sources").isEmpty()
                            ? route.with("revision", revision)
                            : route.with("revisions", revision).with("sourcePositions", position + 1));
            return;
        }
        // Under the name of a live application, Argo CD reads only the sources that it has had.
        String name =
                application.id().subject().qualifiedName() + (application.live().isObject() ? "-plan" : "");
        ObjectNode request =
                Json.object().put("appName", name).put("appProject", project).set("source", source);
        client.send("read " + repoUrl(), "POST", ApiRoute.to("repositories", repoUrl(), "appdetails"), request);
    }
}
