/** The steps that give a build an Argo CD token, or keep one in a credential. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.token;

import org.jspecify.annotations.NullMarked;
