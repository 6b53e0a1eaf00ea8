/** Plans, writes and deletes AppProjects. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.project;

import org.jspecify.annotations.NullMarked;
