/** Syncs and rolls back Applications that exist already. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.selection;

import org.jspecify.annotations.NullMarked;
