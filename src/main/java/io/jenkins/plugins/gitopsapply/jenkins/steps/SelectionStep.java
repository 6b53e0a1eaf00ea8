package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNullElse;

import hudson.Util;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncRetry;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;

/** A step that syncs applications which exist already, picked by name or by label. */
@Restricted(NoExternalUse.class)
public abstract class SelectionStep extends ArgoCdStep {
    private static final long serialVersionUID = 1;

    private @Nullable List<String> name;
    private @Nullable String selector;
    private @Nullable String revision;
    private boolean prune;
    private boolean wait = true;
    private boolean terminate;
    private boolean preview;
    private boolean previewByCopy;
    private boolean force;
    private boolean replace;
    private boolean applyOnly;
    private @Nullable Integer retryLimit;
    private @Nullable String retryBackoff;

    @Override
    public final ArgumentNames argumentNames(ArgumentNames usual) {
        return usual.alias("syncPrune", "prune");
    }

    final ApplicationSelection selection() {
        return new ApplicationSelection(requireNonNullElse(name, List.of()), selector);
    }

    @Override
    Map<DeployOption, Boolean> deploySwitches() {
        Map<DeployOption, Boolean> switches = super.deploySwitches();
        switches.put(DeployOption.SYNC, true);
        switches.put(DeployOption.SYNC_PRUNE, prune);
        switches.put(DeployOption.SYNC_FORCE, force);
        switches.put(DeployOption.SYNC_REPLACE, replace);
        switches.put(DeployOption.SYNC_APPLY_ONLY, applyOnly);
        switches.put(DeployOption.WAIT, wait);
        switches.put(DeployOption.WAIT_FOR_CHILDREN, isWaitForChildren());
        switches.put(DeployOption.TERMINATE, terminate);
        switches.put(DeployOption.PREVIEW, preview);
        switches.put(DeployOption.PREVIEW_BY_COPY, previewByCopy);
        return switches;
    }

    /** Its field is in each subclass, because a paused Pipeline has that of {@code argocdSync} stored under that class. */
    public abstract boolean isWaitForChildren();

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

    public @Nullable String getRevision() {
        return revision;
    }

    @DataBoundSetter
    public void setRevision(@Nullable String revision) {
        this.revision = Util.fixEmptyAndTrim(revision);
    }

    public boolean isPrune() {
        return prune;
    }

    @DataBoundSetter
    public void setPrune(boolean prune) {
        this.prune = prune;
    }

    public boolean isWait() {
        return wait;
    }

    @DataBoundSetter
    public void setWait(boolean wait) {
        this.wait = wait;
    }

    @Override
    @Nullable
    SyncRetry syncRetry() {
        return SyncRetry.of(retryLimit, retryBackoff);
    }

    public boolean isForce() {
        return force;
    }

    @DataBoundSetter
    public void setForce(boolean force) {
        this.force = force;
    }

    public boolean isReplace() {
        return replace;
    }

    @DataBoundSetter
    public void setReplace(boolean replace) {
        this.replace = replace;
    }

    public boolean isApplyOnly() {
        return applyOnly;
    }

    @DataBoundSetter
    public void setApplyOnly(boolean applyOnly) {
        this.applyOnly = applyOnly;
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

    public abstract static class SelectionStepDescriptor extends ArgoCdStepDescriptor {
        @Override
        protected List<RunAction> offeredActions() {
            return List.of(RunAction.APPLY, RunAction.PLAN);
        }
    }
}
