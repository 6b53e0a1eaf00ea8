/** Reads and writes one branch of a Git repository in memory, untouched by the machine's own Git and SSH settings. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
