/** The Pipeline steps. Their classes' names and fields are stored in waiting Pipelines. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.steps;

import org.jspecify.annotations.NullMarked;
