package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ResourceActionStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code argocdAction} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class ResourceActionBuilder extends OperationBuilder {
    @DataBoundConstructor
    public ResourceActionBuilder(ResourceActionStep step) {
        super(step);
    }

    @Extension
    @Symbol("argocdActionBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new ResourceActionStep.DescriptorImpl());
        }
    }
}
