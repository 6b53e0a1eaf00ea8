package io.jenkins.plugins.gitopsapply.jenkins.steps;

import hudson.model.Result;
import hudson.model.Run;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportArchive;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a finished run means for its build, in a Pipeline and a freestyle job alike.
 *
 * @param result the report, as the step returns it
 * @param failure why the step must fail, if it must
 * @param warning why the build has been marked unstable, if it has
 */
@Restricted(NoExternalUse.class)
public record StepOutcome(Map<String, Object> result, Optional<String> failure, Optional<String> warning) {
    /** Archives the report, and marks the build if the step asks for that. */
    public static StepOutcome publish(
            GitOpsStep step, Report finished, String reportId, Run<?, ?> build, TaskListener listener)
            throws InterruptedException {
        Optional.ofNullable(finished.table()).ifPresent(listener.getLogger()::print);
        OnDrift onDrift = OnDrift.parse(step.getOnDrift());
        Optional<String> drift = onDrift.finding(finished);
        Report report = drift.filter(finding -> onDrift == OnDrift.FAIL)
                .map(finding -> finished.ended(
                        Outcome.FAILED,
                        new Explanation(
                                finding,
                                List.of(),
                                "Apply and sync the manifests, or change them to match the live state.")))
                .orElse(finished);
        Optional<String> warning = drift.filter(finding -> onDrift == OnDrift.UNSTABLE);
        warning.ifPresent(finding -> {
            listener.getLogger().println(finding);
            build.setResult(Result.UNSTABLE);
        });
        Optional<String> error = Optional.ofNullable(report.error()).map(Explanation::text);
        if (!step.isFailOnError()) {
            error.ifPresent(listener::error);
        }
        return new StepOutcome(
                ReportArchive.publish(report, reportId, build, listener),
                error.filter(text -> step.isFailOnError()),
                warning);
    }
}
