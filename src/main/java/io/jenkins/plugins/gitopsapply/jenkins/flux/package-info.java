/** The step that has Flux reconcile. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.flux;

import org.jspecify.annotations.NullMarked;
