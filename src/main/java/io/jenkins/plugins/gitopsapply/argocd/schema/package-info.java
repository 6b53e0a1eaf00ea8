/** What Argo CD accepts, by its own schema, and which spellings of a spec mean the same. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.schema;

import org.jspecify.annotations.NullMarked;
