/** Who owns an object, and what that allows: adopting, pruning and deleting it. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import org.jspecify.annotations.NullMarked;
