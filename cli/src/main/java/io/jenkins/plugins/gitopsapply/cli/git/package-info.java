/** The flags that say how a Git repository is reached, and who commits. */
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.git;

import org.jspecify.annotations.NullMarked;
