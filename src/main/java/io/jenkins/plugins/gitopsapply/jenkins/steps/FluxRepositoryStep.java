package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import hudson.Util;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.flux.CommitOptions;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.jenkins.AgentRunner;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.GitCredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.AuthorArguments;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.RepositoryHost;
import io.jenkins.plugins.gitopsapply.jenkins.promote.GitArguments;
import io.jenkins.plugins.gitopsapply.jenkins.promote.StepRepositories;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;

/** The arguments of {@code fluxBootstrap} that say how Jenkins reaches the repository and commits. */
@Restricted(NoExternalUse.class)
public abstract class FluxRepositoryStep extends GitOpsStep implements AuthorArguments, GitArguments {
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
    private boolean pullRequest;
    private @Nullable String merge;
    private @Nullable String mergeTimeout;
    private @Nullable String gitHostKind;
    private @Nullable String message;

    FluxRepositoryStep(String url) {
        this.url = url;
    }

    @Override
    public final ArgumentNames argumentNames(ArgumentNames usual) {
        return usual.alias("gitCaCertificate", "caCertificate");
    }

    @Override
    public final Runner runner(Run<?, ?> run, Supplier<BuildContext> build, RunContext context) {
        // Work that has moved to the controller stays there, so the console says that only once.
        var onController = new AtomicBoolean();
        Supplier<BuildContext> place = () -> {
            BuildContext placed =
                    repositories(run).place(onController.get() ? build.get().withoutAgent() : build.get());
            onController.set(placed.controllerOnly());
            return placed;
        };
        return new AgentRunner(run, place, this::operation);
    }

    private StepRepositories repositories(Run<?, ?> run) {
        return StepRepositories.of(this, run.getParent(), List.of(url));
    }

    /** @param stored whether the cluster is to keep the credential */
    final GitLogin login(BuildContext build, boolean stored) {
        Optional<RepositoryHost> configured =
                repositories(build.run()).hosts().stream().findFirst();
        if (configured.isEmpty()) {
            return described(new GitCredentialSource(build.credentials()), stored);
        }
        GitLogin login = configured.get().login(build);
        if (stored && login.credential() != null) {
            throw Failure.invalid(
                    "The credential of the " + configured.get().host().title()
                            + " is never stored in a cluster, so Flux needs one of its own.",
                    "Set " + argument("pullCredentialsId") + " to a read-only credential, or set "
                            + argument("disableSecretCreation") + ".");
        }
        return login;
    }

    private GitLogin described(GitCredentialSource credentials, boolean stored) {
        GitUrl address = GitUrl.parse("url", url);
        NetworkSettings.checkCompliance(address.toString(), false);
        return new GitLogin(
                url,
                HostSettings.of(
                        gitHostKind == null
                                ? GitHostKind.AUTO
                                : GitHostKind.parse(argument("gitHostKind"), gitHostKind)),
                gitCredentialsId == null ? null : credentials.git(gitCredentialsId, address, stored),
                new HostTrust(
                        caCertificate,
                        allowInsecureHttp,
                        Util.fixNull(knownHosts),
                        trustOnFirstUse,
                        Util.fixNull(hostKeyAlgorithms)),
                NetworkSettings.proxy(),
                author(credentials.source(), CommitAuthor.DEFAULT_NAME),
                false);
    }

    final CommitOptions commits(GitLogin login, Run<?, ?> run, boolean waits) {
        String root = Jenkins.get().getRootUrl();
        CommitOptions.ReviewRequest request = Optional.ofNullable(
                        MergeOptions.parse(pullRequest, merge, mergeTimeout, waits))
                .map(options ->
                        new CommitOptions.ReviewRequest(options, login.host(), root == null ? "" : root + run.getUrl()))
                .orElse(null);
        return new CommitOptions(
                requireNonNullElse(branch, CommitOptions.DEFAULT_BRANCH),
                reviewBranch,
                login.author(),
                message,
                Util.fixNull(commitMessageAppendix),
                request);
    }

    /** This step calls it {@code caCertificate}. */
    @Override
    public final @Nullable String getGitCaCertificate() {
        return caCertificate;
    }

    @Override
    public String getUrl() {
        return url;
    }

    @Override
    public @Nullable String getGitCredentialsId() {
        return gitCredentialsId;
    }

    @DataBoundSetter
    public void setGitCredentialsId(@Nullable String gitCredentialsId) {
        this.gitCredentialsId = Util.fixEmptyAndTrim(gitCredentialsId);
    }

    @Override
    public @Nullable String getBranch() {
        return branch;
    }

    @DataBoundSetter
    public void setBranch(@Nullable String branch) {
        this.branch = Util.fixEmptyAndTrim(branch);
    }

    @Override
    public @Nullable String getKnownHosts() {
        return knownHosts;
    }

    @DataBoundSetter
    public void setKnownHosts(@Nullable String knownHosts) {
        this.knownHosts = Util.fixEmptyAndTrim(knownHosts);
    }

    @Override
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

    @Override
    public boolean isAllowInsecureHttp() {
        return allowInsecureHttp;
    }

    @DataBoundSetter
    public void setAllowInsecureHttp(boolean allowInsecureHttp) {
        this.allowInsecureHttp = allowInsecureHttp;
    }

    @Override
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

    @Override
    public @Nullable String getGitHostKind() {
        return gitHostKind;
    }

    @DataBoundSetter
    public void setGitHostKind(@Nullable String gitHostKind) {
        this.gitHostKind = Util.fixEmptyAndTrim(gitHostKind);
    }

    public @Nullable String getMessage() {
        return message;
    }

    @DataBoundSetter
    public void setMessage(@Nullable String message) {
        this.message = Util.fixEmptyAndTrim(message);
    }
}
