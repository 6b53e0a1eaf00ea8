/** Reads why a wait has failed: unhealthy resources, their warning events, and their containers' last log lines. */
@NullMarked
package io.jenkins.plugins.gitopsapply.run.diagnosis;

import org.jspecify.annotations.NullMarked;
