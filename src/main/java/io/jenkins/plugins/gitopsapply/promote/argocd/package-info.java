/** Argo CD Applications as the targets of a promotion. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.argocd;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
