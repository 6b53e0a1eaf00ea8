/** Resource actions, such as a restart or the promotion of a Rollout, and the wait for their result. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.action;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
