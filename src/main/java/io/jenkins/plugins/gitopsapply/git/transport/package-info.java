/** Carries Git's pack protocol over HTTP and SSH. */
@NullMarked
package io.jenkins.plugins.gitopsapply.git.transport;

import org.jspecify.annotations.NullMarked;
