/** Reads and writes Flux's objects in the cluster. */
@NullMarked
package io.jenkins.plugins.gitopsapply.flux.cluster;

import org.jspecify.annotations.NullMarked;
