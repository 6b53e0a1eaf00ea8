/** Fetches a Flux release and renders its components exactly as the flux program does. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.flux.render;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
