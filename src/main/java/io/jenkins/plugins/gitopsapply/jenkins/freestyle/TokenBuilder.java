package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.token.KeepTokenStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code argocdToken} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class TokenBuilder extends StepBuilder<KeepTokenStep> {
    @DataBoundConstructor
    public TokenBuilder(KeepTokenStep step) {
        super(step);
    }

    @Override
    void run(KeepTokenStep step, BuildContext build) {
        step.keep(build);
    }

    @Extension
    @Symbol("argocdTokenBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new KeepTokenStep.DescriptorImpl());
        }
    }
}
