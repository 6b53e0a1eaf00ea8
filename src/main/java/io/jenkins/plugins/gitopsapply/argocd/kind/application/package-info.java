/** Plans, writes and deletes Applications. */
@NullMarked
package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import org.jspecify.annotations.NullMarked;
