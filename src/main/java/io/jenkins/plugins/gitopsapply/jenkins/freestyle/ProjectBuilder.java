package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import org.kohsuke.stapler.DataBoundConstructor;
import hudson.Extension;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ProjectStep;
import org.jenkinsci.Symbol;

/** {@code argocdProject} in a freestyle job. */
public final class ProjectBuilder extends StepBuilder {
    @DataBoundConstructor
    public ProjectBuilder(ProjectStep step) {
        super(step);
    }

    @Extension
    @Symbol("argocdProjectBuilder")
    public static final class DescriptorImpl extends StepBuilderDescriptor {
        public DescriptorImpl() {
            super(ProjectStep.class);
        }
    }
}
