/** Carries Git's pack protocol over HTTP and SSH. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.git.transport;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
