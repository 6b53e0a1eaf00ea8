/** Checks the steps' arguments, and turns them into the engine's values. */
@Internal
@NullMarked
@Restricted(NoExternalUse.class)
package io.jenkins.plugins.gitopsapply.jenkins.steps.arguments;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
