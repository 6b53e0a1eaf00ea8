/** Predicts, without a write, what Argo CD would refuse or could not render. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import org.jspecify.annotations.NullMarked;
