/** The Pipeline steps. Their classes' names and fields are stored in waiting Pipelines. */
@Internal
@NullMarked
@Restricted(NoExternalUse.class)
package io.jenkins.plugins.gitopsapply.jenkins.steps;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
