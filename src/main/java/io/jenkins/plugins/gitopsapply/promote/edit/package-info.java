/** What a promotion changes in the files of a repository. It uses no network and no server. */
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.edit;

import org.jspecify.annotations.NullMarked;
