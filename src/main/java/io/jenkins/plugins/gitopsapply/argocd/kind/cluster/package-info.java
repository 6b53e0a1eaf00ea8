/** Plans, writes and deletes clusters. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.cluster;

import org.jspecify.annotations.NullMarked;
