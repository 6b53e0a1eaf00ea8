package io.jenkins.plugins.gitopsapply.report;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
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
