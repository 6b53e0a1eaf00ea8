package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.steps.FluxBootstrapStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code fluxBootstrap} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class FluxBootstrapBuilder extends OperationBuilder {
    @DataBoundConstructor
    public FluxBootstrapBuilder(FluxBootstrapStep step) {
        super(step);
    }

    @Extension
    @Symbol("fluxBootstrapBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new FluxBootstrapStep.DescriptorImpl());
        }
    }
}
