package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import hudson.Extension;
import hudson.Util;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.get.GetFilter;
import io.jenkins.plugins.gitopsapply.argocd.get.GetOperation;
import io.jenkins.plugins.gitopsapply.argocd.get.GetOutput;
import io.jenkins.plugins.gitopsapply.argocd.get.ObjectTable;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKinds;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.ChoiceList;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** {@code argocdGet}. */
@Restricted(NoExternalUse.class)
public final class GetStep extends ArgoCdStep {
    private static final long serialVersionUID = 1;

    private String kind = ArgoCdCrds.APPLICATION;
    private @Nullable List<String> name;
    private @Nullable String selector;
    private boolean export;
    private @Nullable String project;
    private boolean unowned;
    private boolean includeGenerated;
    private @Nullable String table;

    @DataBoundConstructor
    public GetStep() {}

    @Override
    protected RunAction action() {
        if (super.action() != RunAction.APPLY
                || getExpectPlan() != null
                || !getOnDrift().equals(new GetStep().getOnDrift())) {
            throw Failure.invalid(
                    "argocdGet only reads, so it has no " + argument("action") + ", " + argument("expectPlan") + " or "
                            + argument("onDrift") + ".",
                    "Leave them out.");
        }
        return RunAction.GET;
    }

    @Override
    protected Operation operation(BuildContext build) {
        // A list that came out empty must not mean every object.
        if (name != null && name.isEmpty()) {
            throw Failure.invalid(
                    argument("name") + " is an empty list.", "Add a name, or leave it out to read all objects.");
        }
        return new GetOperation(
                connection(build),
                new GetFilter(kind, requireNonNullElse(name, List.of()), selector, project, unowned),
                new GetOutput(export, includeGenerated, table));
    }

    public String getKind() {
        return kind;
    }

    @DataBoundSetter
    public void setKind(String kind) {
        this.kind = kind;
    }

    public @Nullable List<String> getName() {
        return name;
    }

    @DataBoundSetter
    public void setName(String @Nullable [] name) {
        this.name = StepArguments.list(name);
    }

    public @Nullable String getSelector() {
        return selector;
    }

    @DataBoundSetter
    public void setSelector(@Nullable String selector) {
        this.selector = Util.fixEmptyAndTrim(selector);
    }

    public boolean isExport() {
        return export;
    }

    @DataBoundSetter
    public void setExport(boolean export) {
        this.export = export;
    }

    public @Nullable String getProject() {
        return project;
    }

    @DataBoundSetter
    public void setProject(@Nullable String project) {
        this.project = Util.fixEmptyAndTrim(project);
    }

    public boolean isUnowned() {
        return unowned;
    }

    @DataBoundSetter
    public void setUnowned(boolean unowned) {
        this.unowned = unowned;
    }

    public boolean isIncludeGenerated() {
        return includeGenerated;
    }

    @DataBoundSetter
    public void setIncludeGenerated(boolean includeGenerated) {
        this.includeGenerated = includeGenerated;
    }

    public @Nullable String getTable() {
        return table;
    }

    @DataBoundSetter
    public void setTable(@Nullable String table) {
        this.table = Util.fixEmptyAndTrim(table);
    }

    @Extension
    public static final class DescriptorImpl extends ArgoCdStepDescriptor {
        @Override
        public String getFunctionName() {
            return "argocdGet";
        }

        @Override
        public String getDisplayName() {
            return "Read or export Argo CD objects";
        }

        @POST
        @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
        public ListBoxModel doFillKindItems(@QueryParameter String kind) {
            var kinds = new ListBoxModel();
            ObjectKinds.names().forEach(kinds::add);
            return ChoiceList.of(kind, kinds.add(GetFilter.ALL));
        }

        @POST
        @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
        public ListBoxModel doFillTableItems(@QueryParameter String table) {
            var tables = new ListBoxModel(new ListBoxModel.Option("- none -", ""));
            ObjectTable.words().forEach(tables::add);
            return ChoiceList.of(table, tables);
        }
    }
}
