/** Writes that keep what other writers change at the same time. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.write;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
