/** Plans, writes and deletes ApplicationSets. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.applicationset;

import org.jspecify.annotations.NullMarked;
