/** The Git hosts that are configured beside the Argo CD servers. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.config.git;

import org.jspecify.annotations.NullMarked;
