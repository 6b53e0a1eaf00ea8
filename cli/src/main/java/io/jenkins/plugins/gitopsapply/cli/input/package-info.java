/** The flags that say which manifests a command reads. */
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.input;

import org.jspecify.annotations.NullMarked;
