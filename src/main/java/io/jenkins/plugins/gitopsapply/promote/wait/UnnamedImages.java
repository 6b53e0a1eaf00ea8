package io.jenkins.plugins.gitopsapply.promote.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The images of {@code from} that no value in a target's files names, as when a template has the name. Nothing edits them, so
 * a target that runs one of them must get that version in another way.
 */
@Restricted(NoExternalUse.class)
public record UnnamedImages(List<String> images) {
    public static final UnnamedImages NONE = new UnnamedImages(List.of());

    public UnnamedImages {
        images = List.copyOf(images);
    }

    public static UnnamedImages of(Stream<ImageReference> images) {
        return new UnnamedImages(images.map(ImageReference::toString).toList());
    }

    /** The first of a target's images that is one of these in another version. */
    public Optional<LeftBehind> firstLeftBehind(List<ImageReference> ofTarget) {
        for (ImageReference own : ofTarget) {
            List<ImageReference> wanted = images.stream()
                    .map(ImageReference::split)
                    .filter(image -> image.hasName(own.name()))
                    .toList();
            if (!wanted.isEmpty() && wanted.stream().noneMatch(image -> image.isRunAs(own) || own.isRunAs(image))) {
                return Optional.of(new LeftBehind(own, wanted.get(0)));
            }
        }
        return Optional.empty();
    }

    /** Fails a ready target that has kept another version of one of these. */
    public Progress check(Progress progress, List<ImageReference> running) {
        return firstLeftBehind(running)
                .filter(any -> progress.state() == Progress.State.READY)
                .map(behind -> LiveImages.failed(
                        progress,
                        "it runs " + behind.own() + ", and " + argument("from") + " ran " + behind.wanted(),
                        List.of(),
                        "No value in its files names that image. Change its version with " + argument("set") + " or "
                                + argument("chartVersion") + "."))
                .orElse(progress);
    }

    public record LeftBehind(ImageReference own, ImageReference wanted) {}
}
