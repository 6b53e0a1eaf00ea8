/** Promotes a change through Git: edits the config repository, pushes, and waits until that is live. */
@NullMarked
package io.jenkins.plugins.gitopsapply.promote;

import org.jspecify.annotations.NullMarked;
