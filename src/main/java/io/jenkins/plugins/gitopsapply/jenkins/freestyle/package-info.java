/** A freestyle build step for each Pipeline step without a block. Each wraps that step, its form and its checks. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import org.jspecify.annotations.NullMarked;
