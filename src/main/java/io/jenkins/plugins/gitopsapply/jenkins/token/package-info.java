/** The steps that give a build an Argo CD token, or keep one in a credential. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.token;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
