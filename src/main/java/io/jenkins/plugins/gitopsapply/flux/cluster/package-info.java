/** Reads and writes Flux's objects in the cluster. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.flux.cluster;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
