/** Runs the command line through a proxy that breaks one request at a time. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.faults;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
