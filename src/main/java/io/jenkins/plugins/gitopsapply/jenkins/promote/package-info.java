/** The steps that promote through Git. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.promote;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
