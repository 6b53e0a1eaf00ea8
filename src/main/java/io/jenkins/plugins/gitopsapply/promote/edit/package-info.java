/** What a promotion changes in the files of a repository. It uses no network and no server. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.promote.edit;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
