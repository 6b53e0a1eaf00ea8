/** The flags, variables and config file that say how Argo CD is reached. */
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.connection;

import org.jspecify.annotations.NullMarked;
