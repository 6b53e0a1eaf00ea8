package io.jenkins.plugins.gitopsapply.jenkins.steps;

import hudson.Extension;
import io.jenkins.plugins.gitopsapply.argocd.selection.RollbackOperation;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.run.Operation;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** {@code argocdRollback}. */
@Restricted(NoExternalUse.class)
public final class RollbackStep extends SelectionStep {
    private static final long serialVersionUID = 1;

    private @Nullable Integer historyId;
    private boolean adopt;
    private boolean waitForChildren;

    @DataBoundConstructor
    public RollbackStep() {}

    @Override
    protected Operation operation(BuildContext build) {
        Long entry = historyId == null ? null : Long.valueOf(historyId);
        return new RollbackOperation(connection(build), selection(), entry, getRevision(), adopt, deployOptions());
    }

    public @Nullable Integer getHistoryId() {
        return historyId;
    }

    @DataBoundSetter
    public void setHistoryId(@Nullable Integer historyId) {
        this.historyId = historyId;
    }

    public boolean isAdopt() {
        return adopt;
    }

    @DataBoundSetter
    public void setAdopt(boolean adopt) {
        this.adopt = adopt;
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
            return "argocdRollback";
        }

        @Override
        public String getDisplayName() {
            return "Roll back Argo CD applications";
        }
    }
}
