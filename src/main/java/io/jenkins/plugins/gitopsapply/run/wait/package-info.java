/** What a run waits for, and the ways to join such conditions. */
@NullMarked
package io.jenkins.plugins.gitopsapply.run.wait;

import org.jspecify.annotations.NullMarked;
