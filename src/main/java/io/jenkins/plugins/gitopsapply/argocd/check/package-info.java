/** The rules for manifests that a schema cannot express. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.check;

import org.jspecify.annotations.NullMarked;
