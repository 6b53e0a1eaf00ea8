/** What every other package shares: failures and JSON. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply;

import org.jspecify.annotations.NullMarked;
