/** Core mode: answers the routes of Argo CD's REST API from its Kubernetes objects. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.client.core;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
