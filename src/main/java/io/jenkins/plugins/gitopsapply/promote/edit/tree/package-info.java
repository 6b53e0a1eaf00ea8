/** Paths in a repository, and values that know where they are written. */
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.edit.tree;

import org.jspecify.annotations.NullMarked;
