/** Reads from Argo CD why an application is not healthy. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.sync.diagnosis;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
