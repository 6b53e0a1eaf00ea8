/** A run on a build's console, with colours. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.console;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
