package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import hudson.Extension;
import hudson.model.Item;
import hudson.util.FormValidation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.action.ActionOperation;
import io.jenkins.plugins.gitopsapply.argocd.action.ActionRequest;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.Operation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** {@code argocdAction}. */
@Restricted(NoExternalUse.class)
public final class ResourceActionStep extends ArgoCdStep {
    private static final long serialVersionUID = 1;

    private final String name;
    private final String resourceAction;
    private @Nullable List<String> resources;
    private @Nullable Map<String, String> parameters;
    private boolean wait = true;

    @DataBoundConstructor
    public ResourceActionStep(String name, String resourceAction) {
        this.name = name;
        this.resourceAction = resourceAction;
    }

    @Override
    protected RunAction action() {
        if (!List.of(RunAction.APPLY.word(), RunAction.PLAN.word()).contains(getAction())) {
            throw Failure.invalid(
                    argument("action") + " must be plan or apply, but is \"" + getAction() + "\".",
                    "Name the action to run, such as restart, in " + argument("resourceAction") + ".");
        }
        return super.action();
    }

    @Override
    protected Operation operation(BuildContext build) {
        var request = new ActionRequest(
                name,
                resourceAction,
                requireNonNullElse(resources, List.of()),
                requireNonNullElse(parameters, Map.of()));
        return new ActionOperation(connection(build), request, wait);
    }

    public String getName() {
        return name;
    }

    public String getResourceAction() {
        return resourceAction;
    }

    public @Nullable List<String> getResources() {
        return resources;
    }

    @DataBoundSetter
    public void setResources(String @Nullable [] resources) {
        this.resources = StepArguments.list(resources);
    }

    public @Nullable Map<String, String> getParameters() {
        return parameters;
    }

    @DataBoundSetter
    public void setParameters(@Nullable Map<String, String> parameters) {
        this.parameters = parameters == null ? null : new LinkedHashMap<>(parameters);
    }

    public boolean isWait() {
        return wait;
    }

    @DataBoundSetter
    public void setWait(boolean wait) {
        this.wait = wait;
    }

    @Extension
    public static final class DescriptorImpl extends SelectionStep.SelectionStepDescriptor {
        @Override
        public String getFunctionName() {
            return "argocdAction";
        }

        @Override
        public String getDisplayName() {
            return "Run an Argo CD resource action";
        }

        @POST
        public FormValidation doCheckParameters(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
            return checkText(item, "parameters", value);
        }
    }
}
