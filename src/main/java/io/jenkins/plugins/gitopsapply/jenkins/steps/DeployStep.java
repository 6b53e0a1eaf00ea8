package io.jenkins.plugins.gitopsapply.jenkins.steps;

import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.verb.POST;

/** A step whose manifests may hold Applications, which can be synced and waited for. */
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
