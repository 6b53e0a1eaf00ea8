/** Reads why a wait has failed: unhealthy resources, their warning events, and their containers' last log lines. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.run.diagnosis;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
