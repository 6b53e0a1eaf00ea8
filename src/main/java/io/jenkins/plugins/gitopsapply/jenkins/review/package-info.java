/** The step that reviews a pull request of a config repository. */
@Internal
@NullMarked
@Restricted(NoExternalUse.class)
package io.jenkins.plugins.gitopsapply.jenkins.review;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
