package io.jenkins.plugins.gitopsapply.jenkins.steps;

import hudson.Util;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncRetry;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.verb.POST;

/** A step whose manifests may hold Applications, which can be synced and waited for. */
@Restricted(NoExternalUse.class)
public abstract class DeployStep extends ManifestStep {
    private static final long serialVersionUID = 1;

    private boolean sync;
    private boolean syncPrune;
    private boolean wait;
    private boolean waitForChildren;
    private boolean validate = true;
    private @Nullable Boolean cascade;
    private boolean merge;
    private boolean rollbackOnFailure;
    private boolean terminate;
    private boolean preview;
    private boolean previewByCopy;
    private boolean syncForce;
    private boolean syncReplace;
    private boolean syncApplyOnly;
    private @Nullable Integer retryLimit;
    private @Nullable String retryBackoff;

    @Override
    Map<ApplyOptions.Switch, Boolean> switches() {
        Map<ApplyOptions.Switch, Boolean> switches = super.switches();
        switches.put(ApplyOptions.Switch.SKIP_VALIDATION, !validate);
        switches.put(ApplyOptions.Switch.MERGE, merges());
        return switches;
    }

    @Override
    Map<DeployOption, Boolean> deploySwitches() {
        Map<DeployOption, Boolean> switches = super.deploySwitches();
        switches.put(DeployOption.SYNC, sync);
        switches.put(DeployOption.SYNC_PRUNE, syncPrune);
        switches.put(DeployOption.SYNC_FORCE, syncForce);
        switches.put(DeployOption.SYNC_REPLACE, syncReplace);
        switches.put(DeployOption.SYNC_APPLY_ONLY, syncApplyOnly);
        switches.put(DeployOption.WAIT, wait);
        switches.put(DeployOption.WAIT_FOR_CHILDREN, waitForChildren);
        switches.put(DeployOption.ROLLBACK_ON_FAILURE, rollbackOnFailure);
        switches.put(DeployOption.TERMINATE, terminate);
        switches.put(DeployOption.PREVIEW, preview);
        switches.put(DeployOption.PREVIEW_BY_COPY, previewByCopy);
        return switches;
    }

    boolean merges() {
        return merge;
    }

    @Override
    Optional<Boolean> cascade() {
        return Optional.ofNullable(cascade);
    }

    public boolean isSync() {
        return sync;
    }

    @DataBoundSetter
    public void setSync(boolean sync) {
        this.sync = sync;
    }

    public boolean isSyncPrune() {
        return syncPrune;
    }

    @DataBoundSetter
    public void setSyncPrune(boolean syncPrune) {
        this.syncPrune = syncPrune;
    }

    public boolean isWait() {
        return wait;
    }

    @DataBoundSetter
    public void setWait(boolean wait) {
        this.wait = wait;
    }

    public boolean isWaitForChildren() {
        return waitForChildren;
    }

    @DataBoundSetter
    public void setWaitForChildren(boolean waitForChildren) {
        this.waitForChildren = waitForChildren;
    }

    public boolean isValidate() {
        return validate;
    }

    @DataBoundSetter
    public void setValidate(boolean validate) {
        this.validate = validate;
    }

    public @Nullable Boolean getCascade() {
        return cascade;
    }

    @DataBoundSetter
    public void setCascade(@Nullable Boolean cascade) {
        this.cascade = cascade;
    }

    public boolean isMerge() {
        return merge;
    }

    @DataBoundSetter
    public void setMerge(boolean merge) {
        this.merge = merge;
    }

    public boolean isRollbackOnFailure() {
        return rollbackOnFailure;
    }

    @DataBoundSetter
    public void setRollbackOnFailure(boolean rollbackOnFailure) {
        this.rollbackOnFailure = rollbackOnFailure;
    }

    @Override
    @Nullable
    SyncRetry syncRetry() {
        return SyncRetry.of(retryLimit, retryBackoff);
    }

    public boolean isSyncForce() {
        return syncForce;
    }

    @DataBoundSetter
    public void setSyncForce(boolean syncForce) {
        this.syncForce = syncForce;
    }

    public boolean isSyncReplace() {
        return syncReplace;
    }

    @DataBoundSetter
    public void setSyncReplace(boolean syncReplace) {
        this.syncReplace = syncReplace;
    }

    public boolean isSyncApplyOnly() {
        return syncApplyOnly;
    }

    @DataBoundSetter
    public void setSyncApplyOnly(boolean syncApplyOnly) {
        this.syncApplyOnly = syncApplyOnly;
    }

    public @Nullable Integer getRetryLimit() {
        return retryLimit;
    }

    @DataBoundSetter
    public void setRetryLimit(@Nullable Integer retryLimit) {
        this.retryLimit = retryLimit;
    }

    public @Nullable String getRetryBackoff() {
        return retryBackoff;
    }

    @DataBoundSetter
    public void setRetryBackoff(@Nullable String retryBackoff) {
        this.retryBackoff = Util.fixEmptyAndTrim(retryBackoff);
    }

    public boolean isTerminate() {
        return terminate;
    }

    @DataBoundSetter
    public void setTerminate(boolean terminate) {
        this.terminate = terminate;
    }

    public boolean isPreview() {
        return preview;
    }

    @DataBoundSetter
    public void setPreview(boolean preview) {
        this.preview = preview;
    }

    public boolean isPreviewByCopy() {
        return previewByCopy;
    }

    @DataBoundSetter
    public void setPreviewByCopy(boolean previewByCopy) {
        this.previewByCopy = previewByCopy;
    }

    public abstract static class DeployStepDescriptor extends ManifestStepDescriptor {
        @POST
        @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
        public ListBoxModel doFillCascadeItems() {
            return new ListBoxModel(
                    new ListBoxModel.Option("Delete its resources only if it has the finalizer", ""),
                    new ListBoxModel.Option("Delete its resources", "true"),
                    new ListBoxModel.Option("Leave its resources running", "false"));
        }
    }
}
