/** Who owns an object, and what that allows: adopting, pruning and deleting it. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
