/** Plans, writes and deletes TLS certificates, SSH host keys and GPG keys. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.trust;

import org.jspecify.annotations.NullMarked;
