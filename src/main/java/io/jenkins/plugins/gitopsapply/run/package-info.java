/** The flow that every step and command shares: plan, check, apply, wait, report. */
@NullMarked
package io.jenkins.plugins.gitopsapply.run;

import org.jspecify.annotations.NullMarked;
