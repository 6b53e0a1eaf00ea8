/** Access to a Kubernetes API server: kubeconfigs, credential plugins, and a small client for untyped objects. */
@NullMarked
package io.jenkins.plugins.gitopsapply.kube;

import org.jspecify.annotations.NullMarked;
