/** Lays out the manual's generated pages, for the tests of both builds. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.reference;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
