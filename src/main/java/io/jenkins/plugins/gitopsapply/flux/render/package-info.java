/** Fetches a Flux release and renders its components exactly as the flux program does. */
@NullMarked
package io.jenkins.plugins.gitopsapply.flux.render;

import org.jspecify.annotations.NullMarked;
