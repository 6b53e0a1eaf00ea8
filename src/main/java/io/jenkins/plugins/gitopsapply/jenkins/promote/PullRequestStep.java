package io.jenkins.plugins.gitopsapply.jenkins.promote;

import hudson.Util;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ArgoCdStep;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.DataBoundSetter;

/** The arguments of a {@link PromoteStep} that are about its pull request. */
public abstract class PullRequestStep extends ArgoCdStep {
    private static final long serialVersionUID = 1;

    private boolean pullRequest;
    private @Nullable String merge;
    private @Nullable String mergeTimeout;
    private @Nullable String gitHostKind;

    /** Null for a step that pushes to the branch itself. */
    final @Nullable MergeOptions mergeOptions(boolean waits) {
        return MergeOptions.parse(pullRequest, merge, mergeTimeout, waits);
    }

    public boolean isPullRequest() {
        return pullRequest;
    }

    @DataBoundSetter
    public void setPullRequest(boolean pullRequest) {
        this.pullRequest = pullRequest;
    }

    public @Nullable String getMerge() {
        return merge;
    }

    @DataBoundSetter
    public void setMerge(@Nullable String merge) {
        this.merge = Util.fixEmptyAndTrim(merge);
    }

    public @Nullable String getMergeTimeout() {
        return mergeTimeout;
    }

    @DataBoundSetter
    public void setMergeTimeout(@Nullable String mergeTimeout) {
        this.mergeTimeout = Util.fixEmptyAndTrim(mergeTimeout);
    }

    public @Nullable String getGitHostKind() {
        return gitHostKind;
    }

    @DataBoundSetter
    public void setGitHostKind(@Nullable String gitHostKind) {
        this.gitHostKind = Util.fixEmptyAndTrim(gitHostKind);
    }
}
