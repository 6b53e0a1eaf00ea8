/** Plans, writes and deletes repositories and credential templates. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.repository;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
