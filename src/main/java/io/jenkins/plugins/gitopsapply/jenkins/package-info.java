/** What ties the engine to a build: its credentials, its secrets and its agent. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins;

import org.jspecify.annotations.NullMarked;
