/** Resource actions, such as a restart or the promotion of a Rollout, and the wait for their result. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.action;

import org.jspecify.annotations.NullMarked;
