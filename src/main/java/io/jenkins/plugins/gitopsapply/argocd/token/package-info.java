/** Issues, renews and revokes the tokens of project roles and local accounts. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.token;

import org.jspecify.annotations.NullMarked;
