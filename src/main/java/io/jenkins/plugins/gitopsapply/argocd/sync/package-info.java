/** Syncing applications, and waiting until this spec at this commit is live or an object is gone. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.sync;

import org.jspecify.annotations.NullMarked;
