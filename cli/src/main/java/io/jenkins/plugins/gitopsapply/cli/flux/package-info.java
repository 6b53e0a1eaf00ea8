/** The commands for Flux. */
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.flux;

import org.jspecify.annotations.NullMarked;
