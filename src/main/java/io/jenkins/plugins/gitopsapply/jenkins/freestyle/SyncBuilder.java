package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.steps.SyncStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code argocdSync} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class SyncBuilder extends OperationBuilder {
    @DataBoundConstructor
    public SyncBuilder(SyncStep step) {
        super(step);
    }

    @Extension
    @Symbol("argocdSyncBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new SyncStep.DescriptorImpl());
        }
    }
}
