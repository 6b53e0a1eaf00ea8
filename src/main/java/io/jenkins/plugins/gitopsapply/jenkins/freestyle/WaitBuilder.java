package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.wait.WaitStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code argocdWait} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class WaitBuilder extends OperationBuilder {
    @DataBoundConstructor
    public WaitBuilder(WaitStep step) {
        super(step);
    }

    @Extension
    @Symbol("argocdWaitBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new WaitStep.DescriptorImpl());
        }
    }
}
