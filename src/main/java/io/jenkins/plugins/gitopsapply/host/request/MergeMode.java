package io.jenkins.plugins.gitopsapply.host.request;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import java.util.Locale;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Who merges a run's pull request. A wait stores these names. */
@Restricted(NoExternalUse.class)
public enum MergeMode {
    /** A person does, and the run waits. */
    WAIT,
    /** The run does, once the host allows it. */
    AUTO,
    /** A person does, after the run has ended. */
    NO;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    static MergeMode parse(String word) {
        return Stream.of(values())
                .filter(mode -> mode.word().equals(word))
                .findFirst()
                .orElseThrow(() -> Failure.invalid(
                        argument("merge") + " must be wait, auto or no, but is \"" + word + "\".",
                        "Use one of those."));
    }
}
