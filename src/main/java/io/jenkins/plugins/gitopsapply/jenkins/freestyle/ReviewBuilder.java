package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.review.ReviewStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code gitopsReview} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class ReviewBuilder extends OperationBuilder {
    @DataBoundConstructor
    public ReviewBuilder(ReviewStep step) {
        super(step);
    }

    @Extension
    @Symbol("gitopsReviewBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new ReviewStep.DescriptorImpl());
        }
    }
}
