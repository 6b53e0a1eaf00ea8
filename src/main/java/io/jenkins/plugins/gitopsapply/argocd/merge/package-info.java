/** Merges a partial manifest into a live Application, as {@code argocd app set} does. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.merge;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
