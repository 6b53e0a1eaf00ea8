package io.jenkins.plugins.gitopsapply.argocd.sync;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** An Application's manifests, hooks included, as its repo server renders them. Argo CD hides the values of Secrets. */
@Restricted(NoExternalUse.class)
public record RenderedManifests(List<JsonNode> all) {
    /** Those of its spec, which Argo CD may have cached. */
    public static RenderedManifests of(ApplicationId id, ArgoCdClient client) {
        return read(id, id.route(), client);
    }

    /** Renders anew, with one source, counted from zero, at what this revision names now. */
    public static RenderedManifests at(
            ApplicationId id, JsonNode live, int position, String revision, ArgoCdClient client) {
        return at(id, live, Map.of(position, revision), true, client);
    }

    /** Those at one commit for each source, which Argo CD may have cached. */
    public static RenderedManifests at(ApplicationId id, JsonNode live, List<String> commits, ArgoCdClient client) {
        return at(
                id,
                live,
                IntStream.range(0, commits.size()).boxed().collect(toMap(i -> i, commits::get)),
                false,
                client);
    }

    /**
     * @param revisions by the position of their source, counted from zero
     * @param anew whether to replace what Argo CD has cached for these revisions
     */
    public static RenderedManifests at(
            ApplicationId id, JsonNode live, Map<Integer, String> revisions, boolean anew, ArgoCdClient client) {
        ApiRoute route = id.route().with("noCache", anew ? "true" : "");
        List<String> named = revisions.values().stream()
                .map(revision -> revision.isEmpty() ? "HEAD" : revision)
                .toList();
        List<Integer> positions =
                revisions.keySet().stream().map(position -> position + 1).toList();
        return read(
                id,
                live.at("/spec/sources").isEmpty()
                        ? route.withEach("revision", named)
                        : route.withEach("revisions", named).withEach("sourcePositions", positions),
                client);
    }

    private static RenderedManifests read(ApplicationId id, ApiRoute route, ArgoCdClient client) {
        JsonNode answer = client.context()
                .retry()
                .call(() -> client.getSlowly("render " + id.subject(), route.below("manifests")));
        return new RenderedManifests(Json.items(answer.path("manifests"))
                .map(text -> Json.parse(text.asText()))
                .filter(JsonNode::isObject)
                .toList());
    }

    /**
     * A hash that is safe to show and to store.
     *
     * @param secretPaths the leaves of the application that secret variables went into, which a chart may put anywhere
     */
    public String fingerprint(JsonNode application, Set<String> secretPaths) {
        var secrets = new Secrets();
        Redaction.of(Json.object().set("spec", application.path("spec")), secrets, secretPaths);
        Secrets strict = secrets.includingSuspects();
        return Digest.fingerprint(Json.tree(all.stream()
                .map(manifest -> Digest.fingerprint(Redaction.of(manifest, strict, Set.of())))
                .sorted()
                .toList()));
    }
}
