/** Paths in a repository, and values that know where they are written. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.edit.tree;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
