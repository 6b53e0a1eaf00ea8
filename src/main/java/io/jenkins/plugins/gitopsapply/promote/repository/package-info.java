/** The config repository: how it is reached, and what its promotion commits say. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.repository;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
