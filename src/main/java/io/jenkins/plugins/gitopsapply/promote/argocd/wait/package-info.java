/** Waits for applications that someone else deploys, with only the permission to read. */
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import org.jspecify.annotations.NullMarked;
