/** Plans, writes and deletes clusters. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.cluster;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
