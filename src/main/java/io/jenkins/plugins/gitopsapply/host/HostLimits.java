package io.jenkins.plugins.gitopsapply.host;

import java.time.Duration;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a Git host takes.
 *
 * @param commentLength the most characters in the text of a comment
 * @param descriptionLength the most characters in the description of a pull request
 * @param foldsDetails whether its Markdown has {@code <details>}; the other hosts show any HTML as text
 * @param pollPause the shortest pause between the polls of a long wait that stays far inside the host's rate limit
 */
@Restricted(NoExternalUse.class)
public record HostLimits(int commentLength, int descriptionLength, boolean foldsDetails, Duration pollPause) {}
