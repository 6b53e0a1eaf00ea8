/** The command line: turns flags and variables into an operation, and its report into output and an exit code. */
@NullMarked
package io.jenkins.plugins.gitopsapply.cli;

import org.jspecify.annotations.NullMarked;
