/** The step that reviews a pull request of a config repository. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.review;

import org.jspecify.annotations.NullMarked;
