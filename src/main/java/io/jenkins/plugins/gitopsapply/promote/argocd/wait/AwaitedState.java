package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What an application must be. These names are stored while a Pipeline waits. */
@Restricted(NoExternalUse.class)
public enum AwaitedState {
    /** Synced too: health alone says nothing of which commit runs. */
    HEALTHY,
    SYNCED,
    /** As with a Rollout at a pause. */
    SUSPENDED,
    DELETED;

    public static AwaitedState parse(String word) {
        return Stream.of(values())
                .filter(state -> state.word().equals(word))
                .findFirst()
                .orElseThrow(() -> Failure.invalid(
                        argument("for") + " must be one of " + String.join(", ", words()) + ", but is \"" + word
                                + "\".",
                        "Use one of them."));
    }

    public static List<String> words() {
        return Stream.of(values()).map(AwaitedState::word).toList();
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
