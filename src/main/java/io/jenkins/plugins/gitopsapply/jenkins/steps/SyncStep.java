package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNullElse;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.argocd.selection.SyncOperation;
import io.jenkins.plugins.gitopsapply.argocd.selection.SyncRequest;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.run.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** {@code argocdSync}. */
@Restricted(NoExternalUse.class)
public final class SyncStep extends SelectionStep {
    private static final long serialVersionUID = 1;

    private @Nullable List<String> syncOptions;
    private @Nullable List<String> resources;
    private boolean hardRefresh;
    private boolean evenIfSynced;
    private boolean waitForChildren;

    @DataBoundConstructor
    public SyncStep() {}

    @Override
    protected Operation operation(BuildContext build) {
        var request = new SyncRequest(
                getRevision(),
                requireNonNullElse(syncOptions, List.of()),
                requireNonNullElse(resources, List.of()),
                hardRefresh,
                evenIfSynced);
        return new SyncOperation(connection(build), selection(), request, deployOptions());
    }

    public @Nullable List<String> getSyncOptions() {
        return syncOptions;
    }

    @DataBoundSetter
    public void setSyncOptions(String @Nullable [] syncOptions) {
        this.syncOptions = StepArguments.list(syncOptions);
    }

    public @Nullable List<String> getResources() {
        return resources;
    }

    @DataBoundSetter
    public void setResources(String @Nullable [] resources) {
        this.resources = StepArguments.list(resources);
    }

    public boolean isHardRefresh() {
        return hardRefresh;
    }

    @DataBoundSetter
    public void setHardRefresh(boolean hardRefresh) {
        this.hardRefresh = hardRefresh;
    }

    public boolean isEvenIfSynced() {
        return evenIfSynced;
    }

    @DataBoundSetter
    public void setEvenIfSynced(boolean evenIfSynced) {
        this.evenIfSynced = evenIfSynced;
    }

    @Override
    public boolean isWaitForChildren() {
        return waitForChildren;
    }

    @DataBoundSetter
    public void setWaitForChildren(boolean waitForChildren) {
        this.waitForChildren = waitForChildren;
    }

    @Extension
    public static final class DescriptorImpl extends SelectionStepDescriptor {
        @Override
        public String getFunctionName() {
            return "argocdSync";
        }

        @Override
        public String getDisplayName() {
            return "Sync Argo CD applications";
        }
    }
}
