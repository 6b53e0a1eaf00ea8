/** Does each task of docs/permissions.md with the permissions that the page names for it. */
@NullMarked
package io.jenkins.plugins.gitopsapply.cli.permissions;

import org.jspecify.annotations.NullMarked;
