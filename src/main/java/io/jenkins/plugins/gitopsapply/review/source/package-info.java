/** The repository and the commits that a review compares. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.review.source;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
