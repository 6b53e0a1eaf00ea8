/** Checks that what users have written or stored with a release keeps working. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.stored;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
