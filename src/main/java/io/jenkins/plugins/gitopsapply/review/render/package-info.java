/** Has Argo CD render applications and generate the children of sets, before and after a change. */
@NullMarked
package io.jenkins.plugins.gitopsapply.review.render;

import org.jspecify.annotations.NullMarked;
