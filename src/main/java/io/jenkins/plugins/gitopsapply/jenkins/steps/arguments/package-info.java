/** Checks the steps' arguments, and turns them into the engine's values. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.steps.arguments;

import org.jspecify.annotations.NullMarked;
