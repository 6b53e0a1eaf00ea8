/** Reads and writes one branch of a Git repository in memory, untouched by the machine's own Git and SSH settings. */
@NullMarked
package io.jenkins.plugins.gitopsapply.git;

import org.jspecify.annotations.NullMarked;
