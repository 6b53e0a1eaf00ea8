/** Writes that keep what other writers change at the same time. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.write;

import org.jspecify.annotations.NullMarked;
