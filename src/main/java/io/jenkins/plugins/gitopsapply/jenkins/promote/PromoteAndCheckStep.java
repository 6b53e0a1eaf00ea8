package io.jenkins.plugins.gitopsapply.jenkins.promote;

import hudson.Extension;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code gitopsPromoteAndCheck}, which {@link OptionalBlock} also runs for a {@code gitopsPromote} with a block. */
@Restricted(NoExternalUse.class)
public final class PromoteAndCheckStep extends PromoteStep {
    private static final long serialVersionUID = 1;

    @DataBoundConstructor
    public PromoteAndCheckStep() {}

    @Extension
    public static final class DescriptorImpl extends PromoteStepDescriptor {

        @Override
        public String getFunctionName() {
            return "gitopsPromoteAndCheck";
        }

        @Override
        public String getDisplayName() {
            return "Promote through Git, and run checks once the change is live";
        }

        @Override
        public boolean takesImplicitBlockArgument() {
            return true;
        }
    }
}
