package io.jenkins.plugins.gitopsapply.argocd;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import java.util.List;
import java.util.Optional;

/** Turns warnings into a failure. */
final class StrictMode {
    private StrictMode() {}

    static Optional<Failure> refusal(List<String> warnings) {
        return warnings.isEmpty()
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
