package io.jenkins.plugins.gitopsapply.promote.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The images with a digest that a target ran before the push. A chart may take the digest from a default that the
 * promotion does not see. The digest decides what runs, so a new tag before it deploys nothing.
 */
@Restricted(NoExternalUse.class)
public record PinnedImages(List<String> images) {
    public static final PinnedImages NONE = new PinnedImages(List.of());

    public PinnedImages {
        images = List.copyOf(images);
    }

    public static PinnedImages of(Stream<ImageReference> running) {
        return new PinnedImages(running.filter(image -> image.digest() != null)
                .map(ImageReference::toString)
                .toList());
    }

    /** Fails a ready target in which an image that was promoted by its tag alone has kept the digest of another tag. */
    public Progress check(Progress progress, List<String> promoted, List<ImageReference> running) {
        List<ImageReference> pinned = running.stream()
                .filter(live -> progress.state() == Progress.State.READY && live.digest() != null)
                .filter(live -> promoted.stream()
                        .map(ImageReference::split)
                        .anyMatch(image -> image.digest() == null && image.isRunAs(live)))
                .toList();
        for (ImageReference live : pinned) {
            Optional<ImageReference> earlier = images.stream()
                    .map(ImageReference::split)
                    .filter(before -> before.isRunAs(live) && !Objects.equals(before.tag(), live.tag()))
                    .findFirst();
            if (earlier.isPresent()) {
                return LiveImages.failed(
                        progress,
                        live.withoutDigest() + " still has the digest of "
                                + earlier.get().withoutDigest(),
                        List.of("It runs " + live),
                        "The digest decides which image runs. Add the new digest to " + argument("image")
                                + ", also if it is the same. If the chart has a key for the digest, add that key to the values in Git first.");
            }
        }
        // After an earlier run has deployed the tag, nothing tells whether the digest belongs to it.
        return pinned.stream()
                .filter(live -> images.contains(live.toString()))
                .findFirst()
                .map(live -> LiveImages.withCaveat(
                        progress, "it runs " + live + ", whose digest was not promoted and may be that of another tag"))
                .orElse(progress);
    }
}
