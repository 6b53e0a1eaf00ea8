/** One class for each kind of object, and the rules of ownership that they share. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
