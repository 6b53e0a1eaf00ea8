/** Waits for applications that someone else deploys, with only the permission to read. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
