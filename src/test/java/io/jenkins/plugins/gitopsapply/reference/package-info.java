/** Lays out the manual's generated pages, for the tests of both builds. */
@NullMarked
package io.jenkins.plugins.gitopsapply.reference;

import org.jspecify.annotations.NullMarked;
