/** Has Argo CD render applications and generate the children of sets, before and after a change. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.review.render;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
