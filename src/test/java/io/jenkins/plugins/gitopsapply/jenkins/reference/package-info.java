/** Generates the reference of steps and settings from their descriptors, forms and help files. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.reference;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
