/** Git objects in memory, which the clients of one JVM share. */
@NullMarked
package io.jenkins.plugins.gitopsapply.git.objects;

import org.jspecify.annotations.NullMarked;
