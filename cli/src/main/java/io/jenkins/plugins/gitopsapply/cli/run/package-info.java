/** What all commands share: their common flags, their log and their reports. */
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.run;

import org.jspecify.annotations.NullMarked;
