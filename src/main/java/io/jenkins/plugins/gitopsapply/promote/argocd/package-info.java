/** Argo CD Applications as the targets of a promotion. */
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.argocd;

import org.jspecify.annotations.NullMarked;
