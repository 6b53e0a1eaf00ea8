package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GetStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code argocdGet} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class GetBuilder extends OperationBuilder {
    @DataBoundConstructor
    public GetBuilder(GetStep step) {
        super(step);
    }

    @Extension
    @Symbol("argocdGetBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new GetStep.DescriptorImpl());
        }
    }
}
