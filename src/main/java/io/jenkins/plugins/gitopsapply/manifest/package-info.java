/** Turns files and text into documents that know their file and line, and collects what is wrong with them. */
@NullMarked
package io.jenkins.plugins.gitopsapply.manifest;

import org.jspecify.annotations.NullMarked;
