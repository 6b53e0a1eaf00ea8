/** Promotes a change through Git: edits the config repository, pushes, and waits until that is live. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
