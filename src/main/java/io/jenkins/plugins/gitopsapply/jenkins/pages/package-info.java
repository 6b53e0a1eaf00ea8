/** Archived reports, and the pages that show them on builds and jobs. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.pages;

import org.jspecify.annotations.NullMarked;
