package io.jenkins.plugins.gitopsapply.report;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a promotion does for one target.
 *
 * @param url the target's page in Argo CD
 * @param commit the one that has the change; null in a plan that would make one, and until its pull request is merged
 * @param images as the target's files name them afterwards; none where no image is promoted
 * @param previousImages the same images before
 * @param pullRequest null unless the run has opened or updated one
 */
@Restricted(NoExternalUse.class)
public record Promotion(
        Subject target,
        @Nullable String url,
        String repository,
        String branch,
        @Nullable String commit,
        @Nullable String commitUrl,
        List<String> images,
        List<String> previousImages,
        @Nullable PullRequestLink pullRequest) {
    public Promotion {
        images = List.copyOf(images);
        previousImages = List.copyOf(previousImages);
    }

    /** One that has no pull request. */
    public Promotion(
            Subject target,
            @Nullable String url,
            String repository,
            String branch,
            @Nullable String commit,
            @Nullable String commitUrl,
            List<String> images,
            List<String> previousImages) {
        this(target, url, repository, branch, commit, commitUrl, images, previousImages, null);
    }

    /** With the request that has just been opened, whose commit is not on the branch. */
    public Promotion through(PullRequestLink request) {
        return request.head().equals(commit) ? with(null, null, request) : with(commit, commitUrl, request);
    }

    /** With the commit of its request's merge, if one of these waits tells of it. */
    Promotion after(List<Progress> waits) {
        PullRequestLink request = pullRequest;
        if (request == null) {
            return this;
        }
        return waits.stream()
                .filter(wait -> wait.subject().equals(PullRequestLink.subject(request.number())))
                .flatMap(wait -> Stream.ofNullable(wait.revision()))
                .findFirst()
                .map(merged -> commit != null
                        ? with(commit, commitUrl, request.afterMerge())
                        : with(merged, request.pageOf(merged), request.afterMerge()))
                .orElse(this);
    }

    private Promotion with(@Nullable String id, @Nullable String page, PullRequestLink request) {
        return new Promotion(target, url, repository, branch, id, page, images, previousImages, request);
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

    /** Its line in a report file, whose format says how a text and a link are written. */
    String line(UnaryOperator<String> text, BiFunction<String, @Nullable String, String> link) {
        return link.apply(target.toString(), url)
                + images.stream().map(image -> ", " + text.apply(image)).collect(joining())
                + (commit == null ? "" : ", commit " + link.apply(Revisions.shortened(commit), commitUrl))
                + (pullRequest == null
                        ? ""
                        : ", pull request " + link.apply("#" + pullRequest.number(), pullRequest.url())
                                + pullRequest.stateNote());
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
                previousImages.stream().map(secrets::mask).toList(),
                pullRequest == null ? null : pullRequest.masked(secrets));
    }
}
