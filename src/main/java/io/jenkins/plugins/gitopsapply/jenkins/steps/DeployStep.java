package io.jenkins.plugins.gitopsapply.jenkins.steps;

import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.verb.POST;

/** A step whose manifests may hold Applications, which can be synced and waited for. */
public abstract class DeployStep extends ManifestStep {
    private static final long serialVersionUID = 1;

    private boolean sync;
    private boolean syncPrune;
    private boolean wait;
    private boolean validate = true;
    private @Nullable Boolean cascade;

    @Override
    Map<Settings.Switch, Boolean> switches() {
        Map<Settings.Switch, Boolean> switches = super.switches();
        switches.put(Settings.Switch.SYNC, sync);
        switches.put(Settings.Switch.SYNC_PRUNE, syncPrune);
        switches.put(Settings.Switch.WAIT, wait);
        switches.put(Settings.Switch.SKIP_VALIDATION, !validate);
        return switches;
    }

    @Override
    @Nullable
    Boolean cascade() {
        return cascade;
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

    public abstract static class DeployStepDescriptor extends ArgoCdStepDescriptor {
        @POST
        @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
        public ListBoxModel doFillCascadeItems() {
            return new ListBoxModel(
                    new ListBoxModel.Option("As its finalizer says", ""),
                    new ListBoxModel.Option("Delete its resources", "true"),
                    new ListBoxModel.Option("Leave its resources running", "false"));
        }
    }
}
