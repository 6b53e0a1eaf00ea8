/** Predicts, without a write, what Argo CD would refuse or could not render. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
