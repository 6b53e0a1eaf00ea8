/** What Argo CD accepts, by its own schema, and which spellings of a spec mean the same. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.schema;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
