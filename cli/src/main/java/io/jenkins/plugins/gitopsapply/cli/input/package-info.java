/** The flags that say which manifests a command reads. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.input;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
