/** The outcome of a run, as text, JSON, Markdown and HTML. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.report;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
