/** The step that waits for applications. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.wait;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
