/** The life of a pull request that a run opens: its text, the wait for its merge, and the outcome that is reported on it. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.host.request;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
