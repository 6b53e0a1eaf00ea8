/** The life of a pull request that a run opens: its text, the wait for its merge, and the outcome that is reported on it. */
@NullMarked
package io.jenkins.plugins.gitopsapply.host.request;

import org.jspecify.annotations.NullMarked;
