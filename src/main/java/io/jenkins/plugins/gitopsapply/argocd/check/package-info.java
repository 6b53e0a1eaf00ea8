/** The rules for manifests that a schema cannot express. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.check;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
