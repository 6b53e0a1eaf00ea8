/** A real Jenkins for tests, and the means to hold or observe it. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.harness;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
