package io.jenkins.plugins.gitopsapply.jenkins.pages;

import static java.util.Objects.requireNonNull;

import hudson.Util;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.Promotion;
import io.jenkins.plugins.gitopsapply.report.PullRequestLink;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What one run did to one image of one target. It is stored with the build, and XStream cannot load a record. */
@Restricted(NoExternalUse.class)
public final class PromotedImage {
    private final String target;
    private final @Nullable String url;
    private final String repository;

    /** Empty for a promotion of something else than images. */
    private final String name;

    /** As Git has it after the run; empty where that is not known. */
    private final String image;

    private final @Nullable String commit;
    private final @Nullable String commitUrl;
    private final long requestNumber;
    private final @Nullable String requestUrl;
    private final ImageState state;
    private final long timeMillis;
    private transient @Nullable ReportEntry run;

    private PromotedImage(Promotion promotion, String promoted, Report report) {
        Optional<Progress> revert = promotion.revertIn(report).filter(entry -> entry.revision() != null);
        target = promotion.target().toString();
        url = Promotion.link(promotion.url()).orElse(null);
        repository = GitUrl.repositoryOf(promotion.repository()) + " " + promotion.branch();
        name = nameOf(promoted);
        image = revert.map(back -> back.details().stream()
                        .filter(each -> nameOf(each).equals(name))
                        .findFirst()
                        .orElse(""))
                .orElse(promoted);
        commit = revert.map(Progress::revision).orElse(promotion.commit());
        commitUrl = Promotion.link(promotion.commitUrl())
                .map(page -> page.replace(Util.fixNull(promotion.commit()), Util.fixNull(commit)))
                .orElse(null);
        PullRequestLink request = promotion.pullRequest();
        requestNumber = request == null ? 0 : request.number();
        requestUrl = request == null ? null : Promotion.link(request.url()).orElse(null);
        state = ImageState.of(promotion, report);
        // Whoever superseded it came after its start, but may have ended before it.
        timeMillis = state == ImageState.SUPERSEDED && !report.timeline().isEmpty()
                ? Instant.parse(report.timeline().get(0).time()).toEpochMilli()
                : System.currentTimeMillis();
    }

    static List<PromotedImage> of(Report report) {
        return report.promotions().stream()
                .flatMap(promotion -> (promotion.images().isEmpty() ? List.of("") : promotion.images())
                        .stream().map(image -> new PromotedImage(promotion, image, report)))
                .toList();
    }

    private static String nameOf(String image) {
        return ImageReference.tryParse(image).map(ImageReference::name).orElse(image);
    }

    /** The last word on each image of each target, by target. */
    static List<PromotedImage> current(Stream<PromotedImage> all) {
        var latest = new TreeMap<String, PromotedImage>();
        all.filter(each -> each.state.changesGit())
                .sorted(Comparator.comparingLong(each -> each.timeMillis))
                .forEach(each -> latest.merge(
                        String.join("\n", each.target, Util.fixNull(each.url), each.repository, each.name),
                        each,
                        (earlier, later) -> later.repeats(earlier) ? earlier : later));
        return List.copyOf(latest.values());
    }

    /** A run that finds its values in Git already does not change since when they are there. */
    private boolean repeats(PromotedImage earlier) {
        return Objects.equals(commit, earlier.commit)
                && image.equals(earlier.image)
                && (state == earlier.state || state == ImageState.COMMITTED);
    }

    PromotedImage in(ReportEntry entry) {
        run = entry;
        return this;
    }

    public ReportEntry getRun() {
        return requireNonNull(run);
    }

    public String getTarget() {
        return target;
    }

    public @Nullable String getUrl() {
        return url;
    }

    public String getImage() {
        return name.isEmpty() ? "(other values)" : image.isEmpty() ? name + " (see the commit)" : image;
    }

    public String getShortCommit() {
        return Revisions.shortened(Util.fixNull(commit));
    }

    public @Nullable String getCommitUrl() {
        return commitUrl;
    }

    public long getRequestNumber() {
        return requestNumber;
    }

    public @Nullable String getRequestUrl() {
        return requestUrl;
    }

    public ImageState getState() {
        return state;
    }

    public String getTime() {
        return Instant.ofEpochMilli(timeMillis).truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public String getAge() {
        return Util.getTimeSpanString(System.currentTimeMillis() - timeMillis);
    }
}
