package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.steps.RollbackStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code argocdRollback} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class RollbackBuilder extends OperationBuilder {
    @DataBoundConstructor
    public RollbackBuilder(RollbackStep step) {
        super(step);
    }

    @Extension
    @Symbol("argocdRollbackBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new RollbackStep.DescriptorImpl());
        }
    }
}
