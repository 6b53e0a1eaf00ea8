/** Plans, writes and deletes Applications. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
