/** Syncing applications, and waiting until this spec at this commit is live or an object is gone. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.sync;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
