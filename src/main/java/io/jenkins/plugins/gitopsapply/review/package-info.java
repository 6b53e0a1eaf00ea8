/** What a pull request of a config repository would do to the applications, as a report and as a comment. */
@NullMarked
package io.jenkins.plugins.gitopsapply.review;

import org.jspecify.annotations.NullMarked;
