package io.jenkins.plugins.gitopsapply.host;

import io.jenkins.plugins.gitopsapply.net.Retry;
import java.util.Optional;

/** Repeats each call after a transient failure. During a host's pause, the attempts send nothing. */
record RetriedPullRequests(PullRequests once, Retry retry) implements PullRequests {
    @Override
    public Optional<PullRequest> findOpen(String sourceBranch, String targetBranch) {
        return retry.call(() -> once.findOpen(sourceBranch, targetBranch));
    }

    @Override
    public PullRequest create(String sourceBranch, String targetBranch, String title, String description) {
        return retry.call(() -> once.create(sourceBranch, targetBranch, title, description));
    }

    @Override
    public void update(long number, String title, String description) {
        retry.run(() -> once.update(number, title, description));
    }

    @Override
    public PullRequest read(long number) {
        return retry.call(() -> once.read(number));
    }

    @Override
    public MergeResult merge(long number, String expectedHead, String squashMessage) {
        return retry.call(() -> once.merge(number, expectedHead, squashMessage));
    }

    @Override
    public PullRequest close(long number) {
        return retry.call(() -> once.close(number));
    }

    @Override
    public void comment(long number, String key, String markdown) {
        retry.run(() -> once.comment(number, key, markdown));
    }

    @Override
    public void setStatus(String commit, CommitStatus status) {
        retry.run(() -> once.setStatus(commit, status));
    }

    @Override
    public HostLimits limits() {
        return once.limits();
    }
}
