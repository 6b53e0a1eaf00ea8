/** Promotion to Flux's Kustomizations and HelmReleases. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.flux;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
