package io.jenkins.plugins.gitopsapply.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.edit.RepositoryEditor;
import io.jenkins.plugins.gitopsapply.promote.wait.UnnamedImages;
import java.util.List;
import java.util.stream.Stream;

/** What a promotion takes from the target that {@code from} names. An image that is given by itself wins over that. */
final class FromImages {
    private final Subject origin;
    private final PromotionTarget.ReleasedImages released;
    private final RequestedEdits requested;

    FromImages(PromotionTarget from, RequestedEdits requested) {
        this.origin = from.subject();
        this.released = from.releasedImages();
        this.requested = requested;
    }

    /** Those to write into the target's files. */
    List<ImageReference> takenBy(PromotionTarget target, RepositoryEditor editor) {
        List<ImageReference> shared = released.running().stream()
                .filter(image -> isNamed(image, target, editor))
                .toList();
        if (shared.isEmpty()) {
            throw Failure.invalid(
                    "It uses none of the images that " + origin + " runs: " + released.running() + ".",
                    "Check " + argument("from") + ".");
        }
        List<ImageReference> taken = notGiven(shared).toList();
        for (ImageReference image : taken) {
            List<ImageReference> versions = taken.stream()
                    .filter(other -> other.name().equals(image.name()))
                    .toList();
            if (versions.size() > 1 || !image.hasVersion()) {
                throw Failure.invalid(
                        origin + " runs no single version of " + image.name() + ": " + versions + ".",
                        "Pass that image with " + argument("image") + " too.");
            }
        }
        return taken;
    }

    /**
     * The images that the run cannot write, for its wait to check. It refuses what is known to stay behind.
     *
     * @param editor with all of the run's edits
     */
    UnnamedImages checkOthers(PromotionTarget target, RepositoryEditor editor) {
        UnnamedImages unnamed =
                UnnamedImages.of(notGiven(released.running()).filter(image -> !isNamed(image, target, editor)));
        List<ImageReference> running = target.earlierImages().running();
        if (requested.set().isEmpty() && requested.chartVersion() == null) {
            unnamed.firstLeftBehind(running).ifPresent(behind -> {
                throw Failure.invalid(
                        "It runs " + behind.own() + " and " + origin + " runs " + behind.wanted()
                                + ", but no value in its files names that image.",
                        "Change it with " + argument("set") + " or " + argument("chartVersion")
                                + " too, or pass the other images with " + argument("image") + " in place of "
                                + argument("from") + ".");
            });
        }
        // Such an image may be a hook's, which must follow, or that of a part that is turned off, which may be stale.
        List<ImageReference> unseen = notGiven(released.onlyInValues())
                .filter(image -> running.stream().noneMatch(own -> image.hasName(own.name())))
                .toList();
        UnnamedImages.of(unseen.stream())
                .firstLeftBehind(unseen.stream()
                        .flatMap(image -> editor.imageOf(target.files(), image.name()).stream())
                        .toList())
                .ifPresent(behind -> {
                    throw Failure.invalid(
                            "It has " + behind.own() + ", and the Helm values of " + origin + " have " + behind.wanted()
                                    + ", which no workload was seen to run.",
                            "Pass the version that it should have with " + argument("image") + " too.");
                });
        return unnamed;
    }

    private Stream<ImageReference> notGiven(List<ImageReference> images) {
        return images.stream()
                .filter(image -> requested.images().stream().noneMatch(given -> given.hasName(image.name())));
    }

    private static boolean isNamed(ImageReference image, PromotionTarget target, RepositoryEditor editor) {
        return editor.imageOf(target.files(), image.name()).isPresent();
    }
}
