/** What a sync would do to an Application's Kubernetes resources. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.preview;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
