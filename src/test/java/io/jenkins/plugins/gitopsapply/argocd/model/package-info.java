/** The model-based test of plans and applies. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.model;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
