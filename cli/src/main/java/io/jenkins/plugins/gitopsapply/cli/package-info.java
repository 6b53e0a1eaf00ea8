/** The command line: turns flags and variables into an operation, and its report into output and an exit code. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
