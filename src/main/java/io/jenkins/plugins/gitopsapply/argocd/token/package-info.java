/** Issues, renews and revokes the tokens of project roles and local accounts. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.token;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
