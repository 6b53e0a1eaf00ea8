package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.PredictedSync;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * An Application as this run would leave it.
 *
 * @param document its manifest, or that of the ApplicationSet that generates it
 * @param live a missing node for one that is to be created
 * @param refreshed whether this run has just seen Argo CD render it, which outdates the conditions of {@code live}
 */
@Restricted(NoExternalUse.class)
public record PlannedApplication(Document document, ApplicationId id, JsonNode live, JsonNode spec, boolean refreshed) {
    boolean generated() {
        return !document.kind().equals(ArgoCdCrds.APPLICATION);
    }

    /** Whether all that is checked of it has a value. */
    boolean isKnown() {
        return Stream.concat(
                        Stream.of(spec.path("project"), spec.path("destination")),
                        sources().stream()
                                .flatMap(source -> Stream.of("repoURL", "path", "chart", "targetRevision")
                                        .map(source::path)))
                .noneMatch(value -> Variables.lacksValue(value.isValueNode() ? value.asText() : value.toString()));
    }

    /** The project that it is in now; empty for one that is to be created. */
    Optional<String> liveProject() {
        return live.isObject()
                ? Optional.of(Json.text(SpecNormalizer.ofApplication(live.path("spec")), "/project"))
                : Optional.empty();
    }

    /** Whether its project, sources and destination stay, so that its conditions still hold. */
    boolean staysInPlace() {
        return PredictedSync.sameManifests(live, Json.object().set("spec", spec))
                && liveProject().equals(Optional.of(id.project()));
    }

    List<JsonNode> sources() {
        return sourcesOf(spec);
    }

    /** With a hydrator, Argo CD validates the dry source. */
    static List<JsonNode> sourcesOf(JsonNode spec) {
        return spec.has("sourceHydrator")
                ? List.of(spec.at("/sourceHydrator/drySource"))
                : ApplicationState.writtenSources(spec).stream()
                        .<JsonNode>map(source -> source)
                        .toList();
    }

    /** The URLs that its project must permit, by their JSON pointers. */
    Map<String, String> repositories() {
        var urls = new LinkedHashMap<String, String>();
        List<JsonNode> sources = sources();
        for (int i = 0; i < sources.size(); i++) {
            urls.put(sourcePointer(i) + "/repoURL", Json.text(sources.get(i), "/repoURL"));
        }
        urls.put("/spec/sourceHydrator/syncSource/repoURL", Json.text(spec, "/sourceHydrator/syncSource/repoURL"));
        urls.values().removeIf(String::isEmpty);
        return urls;
    }

    String sourcePointer(int position) {
        if (spec.has("sourceHydrator")) {
            return "/spec/sourceHydrator/drySource";
        }
        return spec.path("sources").isEmpty() ? "/spec/source" : "/spec/sources/" + position;
    }

    /** A sentence about the value at a JSON pointer, after its place in the input. */
    String about(String pointer, String sentence) {
        return generated()
                ? document.about("/spec/generators", "for " + id.subject() + ", " + sentence)
                : document.about(pointer, sentence);
    }
}
