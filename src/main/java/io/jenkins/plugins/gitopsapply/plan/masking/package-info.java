/** Finds secrets in trees and texts, and masks them. */
@NullMarked
package io.jenkins.plugins.gitopsapply.plan.masking;

import org.jspecify.annotations.NullMarked;
