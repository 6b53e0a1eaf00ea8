/** Generates the reference of steps and settings from their descriptors, forms and help files. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.reference;

import org.jspecify.annotations.NullMarked;
