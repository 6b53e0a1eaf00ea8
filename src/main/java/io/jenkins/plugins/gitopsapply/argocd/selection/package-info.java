/** Syncs and rolls back Applications that exist already. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.selection;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
