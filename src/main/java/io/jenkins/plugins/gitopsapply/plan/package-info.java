/** Plans and their changes: comparing, masking, digests, and carrying out writes in order. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.plan;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
