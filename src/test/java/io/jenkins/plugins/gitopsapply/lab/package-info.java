/** Fixtures for tests against the real servers. */
@NullMarked
package io.jenkins.plugins.gitopsapply.lab;

import org.jspecify.annotations.NullMarked;
