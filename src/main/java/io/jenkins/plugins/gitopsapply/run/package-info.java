/** The flow that every step and command shares: plan, check, apply, wait, report. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.run;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
