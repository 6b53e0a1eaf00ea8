/** The flags that say how a Git repository is reached, and who commits. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.git;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
