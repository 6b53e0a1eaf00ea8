/** Does each task of docs/permissions.md with the permissions that the page names for it. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.permissions;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
