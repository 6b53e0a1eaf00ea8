package io.jenkins.plugins.gitopsapply.promote.wait;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The images that a target's live objects name. Operators take them in any field, so every text counts. */
@Restricted(NoExternalUse.class)
public record LiveImages(List<JsonNode> objects) {
    private static final int MOST_NAMED = 20;

    /** Those of its containers, and those of its hooks by a name that no container has. */
    public List<ImageReference> running() {
        List<ImageReference> containers = parsed(
                        objects.stream().flatMap(object -> object.path("spec").findValues("image").stream()))
                .toList();
        Stream<ImageReference> hooks = parsed(
                        objects.stream().filter(JsonNode::isArray).flatMap(Json::items))
                .filter(image -> containers.stream().noneMatch(container -> image.hasName(container.name())));
        return Stream.concat(containers.stream(), hooks).toList();
    }

    private static Stream<ImageReference> parsed(Stream<JsonNode> images) {
        return images.filter(JsonNode::isTextual)
                .flatMap(image -> ImageReference.tryParse(image.asText()).stream())
                .distinct();
    }

    /** @param hooks a list of images for each */
    public LiveImages withHooks(Stream<JsonNode> hooks) {
        return new LiveImages(Stream.concat(objects.stream(), hooks).toList());
    }

    /** The progress of a target that is otherwise ready, or its failure if it lacks one of the promoted images. */
    public Progress check(Progress ready, List<String> promoted) {
        return firstMissing(promoted)
                .map(
                        image -> failed(
                                ready,
                                "no live resource has the image " + image,
                                describe(),
                                "Look for what overrides or ignores that field: a patch, ignoreDifferences or an admission webhook."))
                .orElse(ready);
    }

    static Progress failed(Progress ready, String cause, List<String> details, String remedy) {
        return new Progress(
                        ready.subject(),
                        Progress.State.FAILED,
                        ready.summary() + ", but " + cause,
                        details,
                        remedy,
                        ready.revision())
                .withSync(ready.sync());
    }

    /** The same progress, with what the check of its images leaves open. */
    public static Progress withCaveat(Progress ready, String caveat) {
        return new Progress(
                        ready.subject(),
                        ready.state(),
                        ready.summary() + ", but " + caveat,
                        ready.details(),
                        ready.remedy(),
                        ready.revision())
                .withSync(ready.sync());
    }

    /** False for an image with no version, which is never missing either. */
    public boolean has(String image) {
        return ImageReference.tryParse(image).filter(ImageReference::hasVersion).isPresent()
                && firstMissing(List.of(image)).isEmpty();
    }

    /**
     * The first of these images that no live object names. A revert may bring back one with a placeholder or with no tag,
     * for which a chart has a default. What that runs as is not known, so it is never missing.
     */
    public Optional<String> firstMissing(List<String> wanted) {
        List<String> texts = objects.stream()
                .flatMap(object -> Json.scalars(object).values().stream())
                .map(JsonNode::asText)
                .distinct()
                .toList();
        return wanted.stream()
                .filter(image -> ImageReference.tryParse(image)
                        .filter(parsed -> parsed.hasVersion() && !names(texts, parsed))
                        .isPresent())
                .findFirst();
    }

    /** What its containers run, a sentence each. */
    public List<String> describe() {
        return running().stream()
                .limit(MOST_NAMED)
                .map(live -> "It runs " + live)
                .toList();
    }

    /** A custom resource may have the name and the tag in fields of their own. */
    private boolean names(List<String> texts, ImageReference image) {
        boolean inContainers = running().stream().anyMatch(live -> image.hasName(live.name()));
        return texts.stream()
                        .flatMap(text -> ImageReference.tryParse(text).stream())
                        .anyMatch(image::isRunAs)
                || (!inContainers
                        && texts.stream()
                                .anyMatch(
                                        text -> !text.isEmpty() && image.name().endsWith(text))
                        && texts.contains(requireNonNullElse(image.digest(), image.tag())));
    }
}
