/** One class for each kind of object, and the rules of ownership that they share. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind;

import org.jspecify.annotations.NullMarked;
