/** Argo CD's REST API: first contact, sessions, calls and their errors. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.client;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
