package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import hudson.Launcher;
import hudson.model.AbstractBuild;
import hudson.model.AbstractProject;
import hudson.model.BuildListener;
import hudson.model.Descriptor;
import hudson.model.TaskListener;
import hudson.tasks.BuildStepDescriptor;
import hudson.tasks.Builder;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStepDescriptor;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.FormLabels;
import java.io.IOException;
import java.util.Map;
import jenkins.model.Jenkins;
import net.sf.json.JSONObject;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.workflow.steps.Step;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.StaplerRequest2;

/** Does a Pipeline step's work in a freestyle build, with the build's variables expanded in its fields. */
@Restricted(NoExternalUse.class)
public abstract class StepBuilder<S extends Step> extends Builder {
    private final S step;

    StepBuilder(S step) {
        this.step = step;
    }

    public S getStep() {
        return step;
    }

    /** How messages name the step's arguments. */
    ArgumentNames labels() {
        return FormLabels.of(step.getClass());
    }

    /** Blocks until the work is done. A {@link Failure} fails the build with its message. */
    abstract void run(S expanded, BuildContext build) throws IOException, InterruptedException;

    @Override
    public boolean perform(AbstractBuild<?, ?> run, Launcher launcher, BuildListener listener)
            throws IOException, InterruptedException {
        BuildContext build = BuildContext.of(run, listener, labels());
        try {
            run(new Expansion(build.environment(), run.getSensitiveBuildVariables()).of(step), build);
            return true;
        } catch (Failure e) {
            throw build.failedUnlessAborted(e);
        }
    }

    /** Takes its name, form and help from the step's own descriptor. */
    public abstract static class StepBuilderDescriptor extends BuildStepDescriptor<Builder> {
        private final GitOpsStepDescriptor step;

        /** Takes an instance of its own: Jenkins asks for the name while it is still loading the registered one. */
        StepBuilderDescriptor(GitOpsStepDescriptor step) {
            this.step = step;
        }

        public Descriptor<?> getStepDescriptor() {
            return Jenkins.get().getDescriptorOrDie(step.clazz);
        }

        /** Jenkins' own binding of a nested form would drop the step's message about a wrong field. */
        @Override
        public Builder newInstance(@Nullable StaplerRequest2 request, JSONObject form) throws FormException {
            Step bound = step.newInstance(request, form.getJSONObject("step"));
            return DescribableModel.of(clazz).instantiate(Map.of("step", bound), TaskListener.NULL);
        }

        @Override
        public String getDisplayName() {
            return step.getDisplayName();
        }

        @Override
        public @Nullable String getHelpFile() {
            return getStepDescriptor().getHelpFile();
        }

        @Override
        @SuppressWarnings("rawtypes") // As the overridden method has it.
        public boolean isApplicable(Class<? extends AbstractProject> type) {
            return true;
        }
    }
}
