/** What a promotion waits for, and its revert. They are stored as JSON while a Pipeline waits. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.wait;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
