package io.jenkins.plugins.gitopsapply.jenkins.steps;

import hudson.AbortException;
import hudson.model.Run;
import hudson.model.TaskListener;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.json.JSONObject;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.workflow.steps.Step;
import org.jenkinsci.plugins.workflow.steps.StepDescriptor;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.verb.POST;

/** Builds steps strictly from a Pipeline's arguments, and from forms in which maps and lists are text. */
public abstract class GitOpsStepDescriptor extends StepDescriptor {
    @Override
    public Set<? extends Class<?>> getRequiredContext() {
        return Set.of(Run.class, TaskListener.class);
    }

    /** Outside tests, Jenkins only warns of an unknown argument, so {@code dryRun: true} would deploy. */
    @Override
    @SuppressWarnings("deprecation") // It is the one hook whose failure reaches the user without a stack trace.
    public Step newInstance(Map<String, Object> arguments) throws AbortException {
        try {
            return model().instantiate(
                            new StepArguments(getFunctionName(), model()).checked(arguments), TaskListener.NULL);
        } catch (Failure e) {
            throw new AbortException(e.getMessage());
        }
    }

    @Override
    public Step newInstance(@Nullable StaplerRequest2 request, JSONObject form) throws FormException {
        try {
            return model().instantiate(FormText.arguments(model(), form), TaskListener.NULL);
        } catch (Failure e) {
            throw new FormException(e.getMessage(), e, "");
        }
    }

    /** For a form's text area. */
    public String text(@Nullable Object value) {
        return FormText.of(value);
    }

    /** For a form's YAML text area. */
    public String yaml(@Nullable Object value) {
        return FormText.yaml(value);
    }

    @Override
    public @Nullable String argumentsToString(Map<String, Object> arguments) {
        return Stream.of("label", "file", "name", "selector", "url")
                .map(arguments::get)
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .findFirst()
                .orElse(null);
    }

    @POST
    @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
    public ListBoxModel doFillActionItems() {
        var actions = new ListBoxModel();
        Stream.of(RunAction.APPLY, RunAction.PLAN, RunAction.DESTROY, RunAction.PLAN_DESTROY)
                .map(RunAction::word)
                .forEach(actions::add);
        return actions;
    }

    @POST
    @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
    public ListBoxModel doFillOnDriftItems() {
        var choices = new ListBoxModel();
        OnDrift.words().forEach(choices::add);
        return choices;
    }

    private DescribableModel<? extends Step> model() {
        return DescribableModel.of(clazz);
    }
}
