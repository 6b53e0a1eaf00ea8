/** What every other package shares: failures and JSON. */
@NullMarked
package io.jenkins.plugins.gitopsapply;

import org.jspecify.annotations.NullMarked;
