/** The step that has Flux reconcile. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.flux;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
