/** Argo CD's REST API: the server's version, sessions, calls and their errors. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.client;

import org.jspecify.annotations.NullMarked;
