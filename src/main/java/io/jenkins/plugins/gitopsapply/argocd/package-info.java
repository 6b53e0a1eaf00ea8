/** The operations on Argo CD that front ends ask for. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd;

import org.jspecify.annotations.NullMarked;
