/** What ties the engine to a build: its credentials, its secrets and its agent. */
@Internal
@NullMarked
@Restricted(NoExternalUse.class)
package io.jenkins.plugins.gitopsapply.jenkins;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
