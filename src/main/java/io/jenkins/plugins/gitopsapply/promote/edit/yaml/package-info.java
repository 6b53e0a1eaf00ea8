/** Changes values in YAML and JSON text, and leaves all other bytes as they are. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
