/** The repository and the commits that a review compares. */
@NullMarked
package io.jenkins.plugins.gitopsapply.review.source;

import org.jspecify.annotations.NullMarked;
