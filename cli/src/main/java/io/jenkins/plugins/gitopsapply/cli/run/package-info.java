/** What all commands share: their common flags, their log and their reports. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.run;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
