/** Merges a partial manifest into a live Application, as {@code argocd app set} does. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.merge;

import org.jspecify.annotations.NullMarked;
