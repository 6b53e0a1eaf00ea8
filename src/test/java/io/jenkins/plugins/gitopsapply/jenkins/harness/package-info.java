/** A real Jenkins for tests, and the means to hold or observe it. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.harness;

import org.jspecify.annotations.NullMarked;
