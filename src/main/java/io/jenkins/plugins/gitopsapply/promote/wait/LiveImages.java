package io.jenkins.plugins.gitopsapply.promote.wait;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The images that a target's live objects name. Operators take them in any field, so every text counts. */
@Restricted(NoExternalUse.class)
public record LiveImages(List<JsonNode> objects) {
    private static final int MOST_NAMED = 20;

    /** Those of its containers. */
    public List<ImageReference> running() {
        return objects.stream()
                .flatMap(object -> object.path("spec").findValues("image").stream())
                .filter(JsonNode::isTextual)
                .flatMap(image -> ImageReference.tryParse(image.asText()).stream())
                .distinct()
                .toList();
    }

    /** The progress of a target that is otherwise ready, or its failure if it lacks one of the promoted images. */
    public Progress check(Progress ready, List<String> promoted) {
        return firstMissing(promoted)
                .map(image -> new Progress(
                                ready.subject(),
                                Progress.State.FAILED,
                                ready.summary() + ", but no live resource has the image " + image,
                                describe(),
                                "Look for what overrides or ignores that field: a patch, ignoreDifferences or an admission webhook.",
                                ready.revision())
                        .withSync(ready.sync()))
                .orElse(ready);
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
