/** The conditions that a run on Argo CD waits for. They are stored as JSON while a Pipeline waits. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
