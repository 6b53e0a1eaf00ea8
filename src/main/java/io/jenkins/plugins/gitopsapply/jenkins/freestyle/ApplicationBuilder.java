package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ApplicationStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code argocdApplication} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class ApplicationBuilder extends OperationBuilder {
    @DataBoundConstructor
    public ApplicationBuilder(ApplicationStep step) {
        super(step);
    }

    @Extension
    @Symbol("argocdApplicationBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new ApplicationStep.DescriptorImpl());
        }
    }
}
