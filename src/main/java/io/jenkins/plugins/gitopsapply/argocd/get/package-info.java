/** Which live objects a get reads, and its tables and exports. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.get;

import org.jspecify.annotations.NullMarked;
