package io.jenkins.plugins.gitopsapply.report;

import com.fasterxml.jackson.annotation.JsonValue;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.Spelling;
import java.util.Locale;
import java.util.stream.Stream;

/** What a run was asked to do. */
public enum Action {
    PLAN,
    APPLY,
    DESTROY,
    PLAN_DESTROY;

    public static Action parse(String word) {
        return Stream.of(values())
                .filter(action -> action.word().equals(word))
                .findFirst()
                .orElseThrow(() -> new Failure(
                        "\"" + word + "\" is not an action.",
                        Spelling.suggest(
                                word, Stream.of(values()).map(Action::word).toList())));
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
