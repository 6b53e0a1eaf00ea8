/** Which live objects a get reads, and its tables and exports. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.get;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
