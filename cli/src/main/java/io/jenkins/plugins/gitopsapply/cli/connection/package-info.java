/** The flags, variables and config file that say how Argo CD is reached. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.connection;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
