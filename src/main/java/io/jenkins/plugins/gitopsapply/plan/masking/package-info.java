/** Finds secrets in trees and texts, and masks them. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.plan.masking;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
