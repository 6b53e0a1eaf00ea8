/** Git objects in memory, which the clients of one JVM share. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.git.objects;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
