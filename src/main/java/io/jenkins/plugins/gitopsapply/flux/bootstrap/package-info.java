/** Plans the installation and the removal of Flux. */
@NullMarked
package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import org.jspecify.annotations.NullMarked;
