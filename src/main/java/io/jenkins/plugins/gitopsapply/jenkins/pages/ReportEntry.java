package io.jenkins.plugins.gitopsapply.jenkins.pages;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import hudson.Functions;
import hudson.Util;
import hudson.model.Api;
import hudson.model.ModelObject;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.export.Exported;
import org.kohsuke.stapler.export.ExportedBean;

/** One run of a step, and its page. Only this summary is stored with the build; the report is an artifact. */
@ExportedBean
@Restricted(NoExternalUse.class)
public final class ReportEntry implements ModelObject {
    private static final Logger LOGGER = Logger.getLogger(ReportEntry.class.getName());

    private static final int MOST_TARGETS = 3;

    private final String id;
    private final String title;
    private volatile String action = "";
    private volatile String outcome = Outcome.RUNNING.word();
    private volatile String summary = "";
    /** Null in a build that an earlier version stored. */
    private volatile @Nullable String result;

    private volatile String commit = "";
    private volatile boolean changed;
    private volatile int warnings;

    /** Null for any other run than a promotion. */
    private volatile @Nullable List<PromotedImage> images;

    private transient @Nullable Run<?, ?> build;

    ReportEntry(String id, String title) {
        this.id = id;
        this.title = title;
    }

    void attach(Run<?, ?> owner) {
        build = owner;
    }

    void record(Report report) {
        List<String> commits = report.changes().stream()
                .map(Change::revision)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        action = report.action().word();
        summary = report.summary();
        result = report.result();
        commit = commits.size() == 1 ? commits.get(0) : "";
        changed = report.changed();
        warnings = report.warnings().size();
        images = report.promotions().isEmpty() ? null : new ArrayList<>(PromotedImage.of(report));
        outcome = report.outcome().word();
        try {
            getBuild().save();
        } catch (IOException e) {
            // That must not hide the run's outcome, and Jenkins saves the build again when it ends.
            LOGGER.log(Level.WARNING, e, () -> "Could not save " + getBuild());
        }
    }

    /** Whether it ended with its build, as by a hard kill, and so has no outcome of its own. */
    public boolean isKilled() {
        return outcome.equals(Outcome.RUNNING.word()) && !getBuild().isBuilding();
    }

    private boolean isRunning() {
        return getOutcome().equals(Outcome.RUNNING.word());
    }

    @Exported
    public String getId() {
        return id;
    }

    @Override
    @Exported(name = "title")
    public String getDisplayName() {
        return title;
    }

    @Exported
    public String getAction() {
        return action;
    }

    @Exported
    public String getOutcome() {
        return isKilled() ? Outcome.ABORTED.word() : outcome;
    }

    @Exported
    public String getSummary() {
        return isRunning() ? "" : summary;
    }

    /** The summary as pages show it, with what was done in the past tense. */
    public String getResult() {
        return isRunning() ? "" : requireNonNullElse(result, summary);
    }

    /** The commit that was planned or deployed; empty unless there is exactly one. */
    @Exported
    public String getCommit() {
        return commit;
    }

    @Exported
    public boolean isChanged() {
        return changed && !isRunning();
    }

    /** How many its report has. */
    @Exported
    public int getWarnings() {
        return warnings;
    }

    @Exported
    public String getUrl() {
        return requireNonNullElse(Jenkins.get().getRootUrl(), "/") + getPath();
    }

    /** Of its page, below Jenkins' root. */
    public String getPath() {
        return getBuild().getUrl() + ReportsAction.URL_NAME + "/" + id + "/";
    }

    /** Of its files, among the build's artifacts. */
    @Exported
    public String getFolder() {
        return ReportsAction.URL_NAME + "/" + id + "/";
    }

    public List<PromotedImage> getImages() {
        return isRunning()
                ? List.of()
                : Util.fixNull(images).stream().map(image -> image.in(this)).toList();
    }

    /** The targets of a promotion, with what became of each; empty for any other run. */
    public String getTargets() {
        List<String> targets = getImages().stream()
                .map(image -> image.getTarget() + " (" + image.getState().getLabel() + ")")
                .distinct()
                .toList();
        return ShortList.inSentence(targets, MOST_TARGETS, target -> target);
    }

    public String getShortCommit() {
        return Revisions.shortened(commit);
    }

    public Run<?, ?> getBuild() {
        return requireNonNull(build);
    }

    public Api getApi() {
        return new Api(this);
    }

    /** What the page shows; null while the step runs, or once the artifacts have been discarded. */
    public @Nullable ReportView view(@Nullable String filter, @Nullable String page) throws IOException {
        if (Functions.isArtifactsPermissionEnabled()) {
            getBuild().checkPermission(Run.ARTIFACTS);
        }
        return ReportArchive.read(this)
                .map(report -> new ReportView(report, Util.fixNull(filter).strip(), Util.fixNull(page)))
                .orElse(null);
    }
}
