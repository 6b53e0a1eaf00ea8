/** Plans, applies and destroys a Flux installation together with its files in Git. */
@NullMarked
package io.jenkins.plugins.gitopsapply.flux;

import org.jspecify.annotations.NullMarked;
