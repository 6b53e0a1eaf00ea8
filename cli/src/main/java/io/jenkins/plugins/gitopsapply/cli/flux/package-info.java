/** The commands for Flux. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.flux;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
