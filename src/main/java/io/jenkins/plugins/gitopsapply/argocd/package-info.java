/** The operations on Argo CD that front ends ask for. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
