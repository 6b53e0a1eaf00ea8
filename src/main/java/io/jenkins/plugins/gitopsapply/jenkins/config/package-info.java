/** The Argo CD servers that an administrator names, in the global configuration or JCasC. */
@Internal
@NullMarked
@Restricted(NoExternalUse.class)
package io.jenkins.plugins.gitopsapply.jenkins.config;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
