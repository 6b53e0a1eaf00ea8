/** What a run waits for, and the ways to join such conditions. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.run.wait;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
