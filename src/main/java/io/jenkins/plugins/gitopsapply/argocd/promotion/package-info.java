/** Syncs and rolls back Applications that exist already. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.promotion;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
