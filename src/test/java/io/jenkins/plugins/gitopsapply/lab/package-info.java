/** Fixtures for tests against the real servers. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.lab;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
