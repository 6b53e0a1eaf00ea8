/** The conditions that a run on Argo CD waits for. They are stored as JSON while a Pipeline waits. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import org.jspecify.annotations.NullMarked;
