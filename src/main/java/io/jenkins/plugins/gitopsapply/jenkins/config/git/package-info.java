/** The Git hosts that are configured beside the Argo CD servers. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.config.git;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
