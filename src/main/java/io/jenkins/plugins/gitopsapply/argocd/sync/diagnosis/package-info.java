/** Reads from Argo CD why an application is not healthy. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.sync.diagnosis;

import org.jspecify.annotations.NullMarked;
