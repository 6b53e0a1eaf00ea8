/** What the command line does for a person at a terminal. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.console;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
