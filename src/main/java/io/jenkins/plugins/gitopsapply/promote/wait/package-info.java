/** What a promotion waits for, and its revert. They are stored as JSON while a Pipeline waits. */
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.wait;

import org.jspecify.annotations.NullMarked;
