package io.jenkins.plugins.gitopsapply.argocd;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns warnings into a failure. */
final class StrictMode {
    private StrictMode() {}

    /** @param predicted those beside the ones that the log has printed */
    static Optional<Failure> refusal(List<String> predicted, PlanningContext planning) {
        List<String> warnings = Stream.concat(planning.context().log().warnings().stream(), predicted.stream())
                .toList();
        return warnings.isEmpty() || !planning.settings().has(ApplyOptions.Switch.STRICT)
                ? Optional.empty()
                : Optional.of(new Failure(new Explanation(
                        argument("strict") + " is set, and there "
                                + (warnings.size() == 1 ? "is a warning:" : "are warnings:"),
                        warnings,
                        "Nothing was written. Fix " + (warnings.size() == 1 ? "this" : "these") + ", or run without "
                                + argument("strict") + ".",
                        ErrorCode.INVALID_INPUT)));
    }
}
