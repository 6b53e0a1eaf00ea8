/** Runs the command line through a proxy that breaks one request at a time. */
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.faults;

import org.jspecify.annotations.NullMarked;
