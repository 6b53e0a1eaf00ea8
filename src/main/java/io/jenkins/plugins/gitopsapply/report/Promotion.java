package io.jenkins.plugins.gitopsapply.report;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a promotion does for one target.
 *
 * @param url the target's page in Argo CD
 * @param commit the one that has the change; null in a plan that would make one
 * @param images as the target's files name them afterwards; none where no image is promoted
 * @param previousImages the same images before
 */
public record Promotion(
        Subject target,
        @Nullable String url,
        String repository,
        String branch,
        @Nullable String commit,
        @Nullable String commitUrl,
        List<String> images,
        List<String> previousImages) {

    public Promotion {
        images = List.copyOf(images);
        previousImages = List.copyOf(previousImages);
    }

    /** The entry of a report's waits that says that a failed promotion was reverted, by which commit, and to which images. */
    public static Progress revert(Subject target, String commit, List<String> images) {
        return new Progress(revertOf(target), Progress.State.READY, "is pushed", images, "", commit);
    }

    /** In place of that, with no commit, where someone has changed the target's values since. */
    public static Progress revertLeftOut(Subject target) {
        return new Progress(revertOf(target), Progress.State.READY, "is left out", List.of(), "", null);
    }

    /** Its {@link #revert} or {@link #revertLeftOut}, if it has one. */
    public Optional<Progress> revertIn(Report report) {
        return report.waits().stream()
                .filter(wait -> wait.subject().equals(revertOf(target)))
                .findFirst();
    }

    private static Subject revertOf(Subject target) {
        return new Subject("Revert of " + target.kind(), target.name(), target.namespace());
    }

    /** A report comes from an agent, so only a plain web address may become a link. */
    public static Optional<String> link(@Nullable String address) {
        return Optional.ofNullable(address).filter(text -> text.matches("https?://[\\w.~:/?#@!$&*+,;=%\\[\\]-]+"));
    }

    Promotion masked(Secrets secrets) {
        return new Promotion(
                target.masked(secrets),
                url == null ? null : secrets.maskName(url),
                secrets.maskName(repository),
                secrets.maskName(branch),
                commit,
                commitUrl == null ? null : secrets.maskName(commitUrl),
                images.stream().map(secrets::mask).toList(),
                previousImages.stream().map(secrets::mask).toList());
    }
}
