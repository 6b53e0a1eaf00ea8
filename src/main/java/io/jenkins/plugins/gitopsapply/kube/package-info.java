/** Access to a Kubernetes API server: kubeconfigs, credential plugins, and a small client for untyped objects. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.kube;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
