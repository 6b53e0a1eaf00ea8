/** Plans, writes and deletes AppProjects. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.project;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
