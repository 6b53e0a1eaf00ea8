/** The APIs of Git hosts: pull requests, their comments, and the statuses of commits. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.host;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
