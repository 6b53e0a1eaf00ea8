/** What a sync would do to an Application's Kubernetes resources. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.preview;

import org.jspecify.annotations.NullMarked;
