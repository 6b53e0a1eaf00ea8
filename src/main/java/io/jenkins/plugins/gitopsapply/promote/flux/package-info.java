/** Promotion to Flux's Kustomizations and HelmReleases. */
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.flux;

import org.jspecify.annotations.NullMarked;
