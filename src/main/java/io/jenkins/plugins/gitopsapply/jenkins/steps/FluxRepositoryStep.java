package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNullElse;

import hudson.Util;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.flux.CommitOptions;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.jenkins.GitCredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.AuthorArguments;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.DataBoundSetter;

/** The arguments of {@code fluxBootstrap} that say how Jenkins reaches the repository and commits. */
public abstract class FluxRepositoryStep extends GitOpsStep implements AuthorArguments {
    private static final long serialVersionUID = 1;

    private final String url;
    private @Nullable String gitCredentialsId;
    private @Nullable String branch;
    private @Nullable String knownHosts;
    private boolean trustOnFirstUse;
    private @Nullable String reviewBranch;
    private @Nullable String caCertificate;
    private boolean allowInsecureHttp;
    private @Nullable List<String> hostKeyAlgorithms;
    private @Nullable String authorName;
    private @Nullable String authorEmail;
    private @Nullable String commitMessageAppendix;
    private @Nullable String gpgKeyRingCredentialsId;
    private @Nullable String gpgPassphraseCredentialsId;
    private @Nullable String gpgKeyId;

    FluxRepositoryStep(String url) {
        this.url = url;
    }

    @Override
    public final ArgumentNames argumentNames(ArgumentNames usual) {
        return usual.alias("gitCaCertificate", "caCertificate");
    }

    /** @param stored whether the cluster is to keep the credential */
    final GitRemote remote(GitCredentialSource credentials, boolean stored) {
        GitUrl address = GitUrl.parse("url", url);
        NetworkSettings.checkCompliance(address.toString(), false);
        var trust = new HostTrust(
                caCertificate,
                allowInsecureHttp,
                Util.fixNull(knownHosts),
                trustOnFirstUse,
                Util.fixNull(hostKeyAlgorithms));
        GitCredential credential = gitCredentialsId == null ? null : credentials.git(gitCredentialsId, address, stored);
        return new GitRemote(url, credential, trust, NetworkSettings.proxy());
    }

    final CommitOptions commits(GitCredentialSource credentials) {
        return new CommitOptions(
                requireNonNullElse(branch, CommitOptions.DEFAULT_BRANCH),
                reviewBranch,
                author(credentials.source(), CommitAuthor.DEFAULT_NAME),
                Util.fixNull(commitMessageAppendix));
    }

    public String getUrl() {
        return url;
    }

    public @Nullable String getGitCredentialsId() {
        return gitCredentialsId;
    }

    @DataBoundSetter
    public void setGitCredentialsId(@Nullable String gitCredentialsId) {
        this.gitCredentialsId = Util.fixEmptyAndTrim(gitCredentialsId);
    }

    public @Nullable String getBranch() {
        return branch;
    }

    @DataBoundSetter
    public void setBranch(@Nullable String branch) {
        this.branch = Util.fixEmptyAndTrim(branch);
    }

    public @Nullable String getKnownHosts() {
        return knownHosts;
    }

    @DataBoundSetter
    public void setKnownHosts(@Nullable String knownHosts) {
        this.knownHosts = Util.fixEmptyAndTrim(knownHosts);
    }

    public boolean isTrustOnFirstUse() {
        return trustOnFirstUse;
    }

    @DataBoundSetter
    public void setTrustOnFirstUse(boolean trustOnFirstUse) {
        this.trustOnFirstUse = trustOnFirstUse;
    }

    public @Nullable String getReviewBranch() {
        return reviewBranch;
    }

    @DataBoundSetter
    public void setReviewBranch(@Nullable String reviewBranch) {
        this.reviewBranch = Util.fixEmptyAndTrim(reviewBranch);
    }

    public @Nullable String getCaCertificate() {
        return caCertificate;
    }

    @DataBoundSetter
    public void setCaCertificate(@Nullable String caCertificate) {
        this.caCertificate = Util.fixEmptyAndTrim(caCertificate);
    }

    public boolean isAllowInsecureHttp() {
        return allowInsecureHttp;
    }

    @DataBoundSetter
    public void setAllowInsecureHttp(boolean allowInsecureHttp) {
        this.allowInsecureHttp = allowInsecureHttp;
    }

    public @Nullable List<String> getHostKeyAlgorithms() {
        return hostKeyAlgorithms;
    }

    @DataBoundSetter
    public void setHostKeyAlgorithms(String @Nullable [] hostKeyAlgorithms) {
        this.hostKeyAlgorithms = StepArguments.list(hostKeyAlgorithms);
    }

    @Override
    public @Nullable String getAuthorName() {
        return authorName;
    }

    @DataBoundSetter
    public void setAuthorName(@Nullable String authorName) {
        this.authorName = Util.fixEmptyAndTrim(authorName);
    }

    @Override
    public @Nullable String getAuthorEmail() {
        return authorEmail;
    }

    @DataBoundSetter
    public void setAuthorEmail(@Nullable String authorEmail) {
        this.authorEmail = Util.fixEmptyAndTrim(authorEmail);
    }

    public @Nullable String getCommitMessageAppendix() {
        return commitMessageAppendix;
    }

    @DataBoundSetter
    public void setCommitMessageAppendix(@Nullable String commitMessageAppendix) {
        this.commitMessageAppendix = Util.fixEmptyAndTrim(commitMessageAppendix);
    }

    @Override
    public @Nullable String getGpgKeyRingCredentialsId() {
        return gpgKeyRingCredentialsId;
    }

    @DataBoundSetter
    public void setGpgKeyRingCredentialsId(@Nullable String gpgKeyRingCredentialsId) {
        this.gpgKeyRingCredentialsId = Util.fixEmptyAndTrim(gpgKeyRingCredentialsId);
    }

    @Override
    public @Nullable String getGpgPassphraseCredentialsId() {
        return gpgPassphraseCredentialsId;
    }

    @DataBoundSetter
    public void setGpgPassphraseCredentialsId(@Nullable String gpgPassphraseCredentialsId) {
        this.gpgPassphraseCredentialsId = Util.fixEmptyAndTrim(gpgPassphraseCredentialsId);
    }

    @Override
    public @Nullable String getGpgKeyId() {
        return gpgKeyId;
    }

    @DataBoundSetter
    public void setGpgKeyId(@Nullable String gpgKeyId) {
        this.gpgKeyId = Util.fixEmptyAndTrim(gpgKeyId);
    }
}
