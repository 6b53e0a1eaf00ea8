/** The Argo CD servers that an administrator names, in the global configuration or JCasC. */
@NullMarked
package io.jenkins.plugins.gitopsapply.jenkins.config;

import org.jspecify.annotations.NullMarked;
