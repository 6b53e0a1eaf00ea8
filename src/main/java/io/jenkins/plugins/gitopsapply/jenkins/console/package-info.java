/** A run on a build's console, with colours. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.console;

import org.jspecify.annotations.NullMarked;
