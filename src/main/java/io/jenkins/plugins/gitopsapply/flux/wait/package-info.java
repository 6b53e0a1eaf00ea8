/** The conditions that a Flux run waits for. They are stored as JSON while a Pipeline waits. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.flux.wait;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
