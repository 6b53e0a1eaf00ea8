/** Plans, writes and deletes TLS certificates, SSH host keys and GPG keys. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.trust;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
