/** Changes values in YAML and JSON text, and leaves all other bytes as they are. */
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import org.jspecify.annotations.NullMarked;
