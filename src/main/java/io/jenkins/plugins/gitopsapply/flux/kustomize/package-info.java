/** The part of kustomize that people use on Flux's own folder. Whatever lies outside it is refused, never ignored. */
@NullMarked
package io.jenkins.plugins.gitopsapply.flux.kustomize;

import org.jspecify.annotations.NullMarked;
