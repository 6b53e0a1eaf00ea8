package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;

import hudson.AbortException;
import hudson.model.Item;
import hudson.model.Run;
import hudson.model.TaskListener;
import hudson.util.FormValidation;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.ChoiceList;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.FormLabels;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.FormText;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import net.sf.json.JSONObject;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.workflow.steps.Step;
import org.jenkinsci.plugins.workflow.steps.StepDescriptor;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.verb.POST;

/** Builds steps strictly from a Pipeline's arguments, and from forms in which maps and lists are text. */
@Restricted(NoExternalUse.class)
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
            return instantiate(getFunctionName(), arguments);
        } catch (Failure e) {
            throw new AbortException(e.getMessage());
        }
    }

    /**
     * @param title what the messages call the step
     * @throws Failure if an argument is unknown, blank or of the wrong type
     */
    public Step instantiate(String title, Map<String, Object> arguments) {
        return model().instantiate(new StepArguments(title, model()).checked(arguments), TaskListener.NULL);
    }

    @Override
    public Step newInstance(@Nullable StaplerRequest2 request, JSONObject form) throws FormException {
        try {
            return model().instantiate(FormText.arguments(model(), form), TaskListener.NULL);
        } catch (Failure e) {
            throw new FormException(getDisplayName() + ": " + inFormWords(e), e, "");
        }
    }

    @POST
    @SuppressWarnings("lgtm[jenkins/no-permission-check]") // It only parses the value.
    public FormValidation doCheckTimeout(@QueryParameter String value) {
        // A freestyle build expands variables later.
        return check(value.contains("$") ? "" : value, () -> Durations.require(argument("timeout"), value));
    }

    /** Checks a text area as saving the form would, for a user who could save it. */
    protected final FormValidation checkText(@Nullable Item item, String field, String value) {
        boolean permitted =
                item == null ? Jenkins.get().hasPermission(Jenkins.ADMINISTER) : item.hasPermission(Item.CONFIGURE);
        return check(permitted ? value : "", () -> FormText.parse(requireNonNull(model().getParameter(field)), value));
    }

    private FormValidation check(String value, Runnable parse) {
        try {
            if (!value.isBlank()) {
                parse.run();
            }
            return FormValidation.ok();
        } catch (Failure e) {
            return FormValidation.error(inFormWords(e));
        }
    }

    private String inFormWords(Failure failure) {
        return FormLabels.of(clazz).spellIn(failure.explanation().text());
    }

    /** For the parts of a form that several steps share. */
    public boolean hasArgument(String name) {
        return model().getParameter(name) != null;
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
        return Stream.of("label", "file", "name", "application", "selector", "url")
                .map(arguments::get)
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .findFirst()
                .orElse(null);
    }

    @POST
    @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
    public ListBoxModel doFillActionItems(@QueryParameter String action) {
        return ChoiceList.ofWords(
                action, offeredActions().stream().map(RunAction::word).toList());
    }

    /** The actions that the form lists. */
    protected List<RunAction> offeredActions() {
        return List.of(RunAction.APPLY, RunAction.PLAN, RunAction.DESTROY, RunAction.PLAN_DESTROY);
    }

    @POST
    @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
    public ListBoxModel doFillOnDriftItems(@QueryParameter String onDrift) {
        return ChoiceList.ofWords(onDrift, OnDrift.words());
    }

    private DescribableModel<? extends Step> model() {
        return DescribableModel.of(clazz);
    }
}
