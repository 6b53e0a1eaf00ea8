/** The model-based test of plans and applies. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.model;

import org.jspecify.annotations.NullMarked;
