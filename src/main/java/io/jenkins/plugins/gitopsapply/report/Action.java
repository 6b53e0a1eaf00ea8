package io.jenkins.plugins.gitopsapply.report;

import com.fasterxml.jackson.annotation.JsonValue;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a run was asked to do. */
public enum Action {
    PLAN,
    APPLY,
    DESTROY,
    PLAN_DESTROY,
    /** Belongs to the step and the command of that name, and cannot be asked of another. */
    GET;

    public static Action parse(String word) {
        List<Action> choices =
                Stream.of(values()).filter(action -> action != GET).toList();
        return choices.stream()
                .filter(action -> action.word().equals(word))
                .findFirst()
                .orElseThrow(() -> new Failure(
                        "\"" + word + "\" is not an action.",
                        Spelling.suggest(
                                word, choices.stream().map(Action::word).toList())));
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
