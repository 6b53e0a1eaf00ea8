/** Plans and their changes: comparing, masking, digests, and carrying out writes in order. */
@NullMarked
package io.jenkins.plugins.gitopsapply.plan;

import org.jspecify.annotations.NullMarked;
