/** The outcome of a run, as text, JSON, Markdown and HTML. */
@NullMarked
package io.jenkins.plugins.gitopsapply.report;

import org.jspecify.annotations.NullMarked;
