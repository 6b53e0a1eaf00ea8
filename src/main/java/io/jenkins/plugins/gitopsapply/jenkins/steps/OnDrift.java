package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What a plan that finds changes does to its build. */
enum OnDrift {
    IGNORE,
    UNSTABLE,
    FAIL;

    static OnDrift parse(String word) {
        return Stream.of(values())
                .filter(each -> each.word().equals(word))
                .findFirst()
                .orElseThrow(() -> Failure.invalid(
                        argument("onDrift") + " cannot be \"" + word + "\".", NameSuggestions.suggest(word, words())));
    }

    static List<String> words() {
        return Stream.of(values()).map(OnDrift::word).toList();
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** What to say of a report, if this is to act on it. */
    Optional<String> finding(Report report) {
        boolean drifted = report.action() == RunAction.PLAN
                && report.outcome() == Outcome.SUCCEEDED
                && (report.changed() || report.drifted() > 0);
        return this != IGNORE && drifted
                ? Optional.of("The live state has drifted from the manifests: " + report.summary() + ".")
                : Optional.empty();
    }
}
