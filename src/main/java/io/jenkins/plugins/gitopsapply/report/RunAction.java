package io.jenkins.plugins.gitopsapply.report;

import com.fasterxml.jackson.annotation.JsonValue;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What a run was asked to do. */
@Restricted(NoExternalUse.class)
public enum RunAction {
    PLAN,
    APPLY,
    DESTROY,
    PLAN_DESTROY,
    /** From here on, each belongs to the step and the command of its name, and cannot be asked of another. */
    GET,
    /** It changes nothing that is deployed, and only comments on a pull request. */
    REVIEW,
    /** It has no plan and writes nothing, but goes on to its wait. */
    WAIT;

    public static RunAction parse(String word) {
        List<RunAction> choices =
                Stream.of(values()).filter(action -> action.compareTo(GET) < 0).toList();
        return choices.stream()
                .filter(action -> action.word().equals(word))
                .findFirst()
                .orElseThrow(() -> Failure.invalid(
                        "\"" + word + "\" is not an action.",
                        NameSuggestions.suggest(
                                word, choices.stream().map(RunAction::word).toList())));
    }

    @JsonValue
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean writes() {
        return this == APPLY || this == DESTROY;
    }

    public boolean destroys() {
        return this == DESTROY || this == PLAN_DESTROY;
    }
}
