/** Plans, writes and deletes ApplicationSets. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.applicationset;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
