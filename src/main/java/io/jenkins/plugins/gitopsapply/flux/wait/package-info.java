/** The conditions that a Flux run waits for. They are stored as JSON while a Pipeline waits. */
@NullMarked
package io.jenkins.plugins.gitopsapply.flux.wait;

import org.jspecify.annotations.NullMarked;
