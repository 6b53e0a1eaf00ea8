package io.jenkins.plugins.gitopsapply.jenkins.pages;

import static io.jenkins.plugins.gitopsapply.report.Progress.State.FAILED;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.Promotion;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** How far a {@link PromotedImage} came. Builds store these names. */
@Restricted(NoExternalUse.class)
public enum ImageState {
    PLANNED("planned", "quiet"),
    NOT_PUSHED("not pushed", "quiet"),
    NOT_MERGED("in a pull request that was not merged during the build", "quiet"),
    UNKNOWN("may have been pushed", "notice"),
    COMMITTED("in Git, not waited for", "quiet"),
    LIVE("live", "status--done"),
    FAILED("in Git, but the promotion did not succeed", "status--failed"),
    SUPERSEDED("changed by someone else since", "notice"),
    REVERTED("restored in Git after a failed promotion", "notice");

    private final String label;
    private final String style;

    ImageState(String label, String style) {
        this.label = label;
        this.style = style;
    }

    static ImageState of(Promotion promotion, Report report) {
        if (!report.action().writes()) {
            return PLANNED;
        }
        if (promotion.commit() == null && promotion.pullRequest() != null) {
            return NOT_MERGED;
        }
        if (promotion.commit() == null) {
            boolean unknown = report.writesUnknown()
                    || report.changes().stream().anyMatch(change -> change.status() == Change.Status.UNKNOWN);
            return unknown ? UNKNOWN : NOT_PUSHED;
        }
        Optional<Progress> revert = promotion.revertIn(report);
        if (revert.isPresent()) {
            return revert.get().revision() == null ? SUPERSEDED : REVERTED;
        }
        if (report.outcome() == Outcome.SUCCEEDED) {
            return report.waits().stream().anyMatch(wait -> wait.subject().equals(promotion.target()))
                    ? LIVE
                    : COMMITTED;
        }
        return report.waits().stream()
                        .anyMatch(wait ->
                                wait.subject().equals(promotion.target()) && wait.code() == ErrorCode.SUPERSEDED)
                ? SUPERSEDED
                : FAILED;
    }

    boolean changesGit() {
        return this != PLANNED && this != NOT_PUSHED && this != NOT_MERGED;
    }

    public String getLabel() {
        return label;
    }

    /** The end of its CSS class. */
    public String getStyle() {
        return style;
    }
}
