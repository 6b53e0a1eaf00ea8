/** The steps that promote through Git. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.promote;

import org.jspecify.annotations.NullMarked;
