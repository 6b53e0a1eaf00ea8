/** Checks that what users have written or stored with a release keeps working. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.stored;

import org.jspecify.annotations.NullMarked;
