package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.flux.FluxReconcileStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code fluxReconcile} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class FluxReconcileBuilder extends OperationBuilder {
    @DataBoundConstructor
    public FluxReconcileBuilder(FluxReconcileStep step) {
        super(step);
    }

    @Extension
    @Symbol("fluxReconcileBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new FluxReconcileStep.DescriptorImpl());
        }
    }
}
