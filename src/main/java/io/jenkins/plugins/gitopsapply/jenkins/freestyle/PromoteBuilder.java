package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.promote.PromoteStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code gitopsPromote} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class PromoteBuilder extends OperationBuilder {
    @DataBoundConstructor
    public PromoteBuilder(PromoteStep step) {
        super(step);
    }

    @Extension
    @Symbol("gitopsPromoteBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new PromoteStep.DescriptorImpl());
        }
    }
}
