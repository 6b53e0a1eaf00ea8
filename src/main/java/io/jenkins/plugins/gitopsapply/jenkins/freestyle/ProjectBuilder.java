package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ProjectStep;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code argocdProject} in a freestyle job. */
@Restricted(NoExternalUse.class)
public final class ProjectBuilder extends OperationBuilder {
    @DataBoundConstructor
    public ProjectBuilder(ProjectStep step) {
        super(step);
    }

    @Extension
    @Symbol("argocdProjectBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(new ProjectStep.DescriptorImpl());
        }
    }
}
