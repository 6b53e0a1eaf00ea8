/** Plans, writes and deletes repositories and credential templates. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.repository;

import org.jspecify.annotations.NullMarked;
