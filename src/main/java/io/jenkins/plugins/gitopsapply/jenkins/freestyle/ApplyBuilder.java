package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ApplyStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code argocdApply} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class ApplyBuilder extends OperationBuilder {
    @DataBoundConstructor
    public ApplyBuilder(ApplyStep step) {
        super(step);
    }

    @Extension
    @Symbol("argocdApplyBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new ApplyStep.DescriptorImpl());
        }
    }
}
