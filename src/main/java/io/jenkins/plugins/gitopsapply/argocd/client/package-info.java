/** Argo CD's REST API: the server's version, sessions, calls and their errors. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.client;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
