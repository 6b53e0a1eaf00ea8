package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.RenderedManifests;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a Kustomize image override that changed nothing. Kustomize passes over one that no resource uses. */
final class ImageCheck {
    private static final int MOST_NAMED = 20;

    /** A star keeps that part of the image, and Argo CD replaces its own variables. */
    private static final Pattern OPEN_PART = Pattern.compile("\\*|\\$\\{?\\w+}?");

    private ImageCheck() {}

    /** For a deploy that is otherwise ready. */
    static Optional<Progress> of(DeployWait deploy, ArgoCdClient client) {
        // Core mode cannot render, but the last sync's result lists the images of each workload and hook.
        JsonNode deployed = client.core()
                ? Json.array()
                        .addAll(deploy.read(client).application().path("status").findValues("syncResult"))
                : Json.tree(RenderedManifests.of(deploy.id(), client).all());
        List<String> texts =
                Leaves.of(deployed).values().stream().map(JsonNode::asText).toList();
        List<String> inUse = Stream.concat(
                        deployed.findValues("image").stream(),
                        deployed.findValues("resources").stream()
                                .flatMap(Json::items)
                                .flatMap(resource -> Json.items(resource.path("images"))))
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .distinct()
                .sorted()
                .toList();
        return deploy.goal().images().stream()
                .filter(override -> (client.core() ? inUse : texts)
                        .stream().noneMatch(result(override).asMatchPredicate()))
                .findFirst()
                .map(override -> new SyncEvaluator(deploy)
                        .failed(
                                "does not use the image " + override + ": no resource has an image of that name",
                                inUse.stream()
                                        .limit(MOST_NAMED)
                                        .map(image -> "It uses " + image)
                                        .toList(),
                                "Correct the name in " + argument("image")
                                        + ", and remove this entry from its kustomize.images."));
    }

    /** What an image is once the override has been applied to it. */
    private static Pattern result(String override) {
        String image = override.substring(override.indexOf('=') + 1);
        String pattern =
                Stream.of(OPEN_PART.split(image, -1)).map(Pattern::quote).collect(joining(".*"));
        boolean keepsTag = !image.matches(".*(@.*|:[^/]*)");
        return Pattern.compile(pattern + (keepsTag ? "([:@].*)?" : "(@.*)?"));
    }
}
