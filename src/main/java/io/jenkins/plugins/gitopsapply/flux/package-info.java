/** Plans, applies and destroys a Flux installation together with its files in Git. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.flux;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
