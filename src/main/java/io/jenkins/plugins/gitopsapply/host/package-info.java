/** The APIs of Git hosts: pull requests, their comments, and the statuses of commits. */
@NullMarked
package io.jenkins.plugins.gitopsapply.host;

import org.jspecify.annotations.NullMarked;
