/** The config repository: how it is reached, and what its promotion commits say. */
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.repository;

import org.jspecify.annotations.NullMarked;
