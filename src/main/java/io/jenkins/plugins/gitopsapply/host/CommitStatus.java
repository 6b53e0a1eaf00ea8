package io.jenkins.plugins.gitopsapply.host;

import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A line among the checks of a commit.
 *
 * @param name such as "gitops-apply/review"
 * @param description one line, which is cut to what the host takes
 * @param url where the line links to; empty for none
 */
@Restricted(NoExternalUse.class)
public record CommitStatus(String name, CheckState state, String description, String url) {
    public enum CheckState {
        PENDING,
        SUCCESS,
        FAILURE
    }

    /** The URL, unless the host would refuse the whole status for its length. */
    Optional<String> link(int mostCharacters) {
        return Optional.of(url).filter(link -> !link.isEmpty() && link.length() <= mostCharacters);
    }

    /** The host's word for the state. */
    String word(String pending, String success, String failure) {
        return switch (state) {
            case PENDING -> pending;
            case SUCCESS -> success;
            case FAILURE -> failure;
        };
    }
}
