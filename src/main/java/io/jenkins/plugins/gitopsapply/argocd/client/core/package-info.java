/** Core mode: answers the routes of Argo CD's REST API from its Kubernetes objects. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.client.core;

import org.jspecify.annotations.NullMarked;
