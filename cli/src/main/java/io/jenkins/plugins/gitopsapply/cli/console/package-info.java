/** What the command line does for a person at a terminal. */
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.console;

import org.jspecify.annotations.NullMarked;
