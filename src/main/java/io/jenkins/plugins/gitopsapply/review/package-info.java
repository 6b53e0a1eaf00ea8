/** What a pull request of a config repository would do to the applications, as a report and as a comment. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.review;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
