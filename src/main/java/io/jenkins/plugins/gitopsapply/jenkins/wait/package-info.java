/** The step that waits for applications. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.wait;

import org.jspecify.annotations.NullMarked;
