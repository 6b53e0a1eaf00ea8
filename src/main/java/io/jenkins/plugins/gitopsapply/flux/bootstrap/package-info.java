/** Plans the installation and the removal of Flux. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
