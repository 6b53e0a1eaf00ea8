/** Turns files and text into documents that know their file and line, and collects what is wrong with them. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.manifest;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
