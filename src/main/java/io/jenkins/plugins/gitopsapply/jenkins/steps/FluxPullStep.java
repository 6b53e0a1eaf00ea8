package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNullElse;

import hudson.Util;
import io.jenkins.plugins.gitopsapply.flux.PullCredentials;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.jenkins.GitCredentialSource;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;

/** The arguments of {@code fluxBootstrap} that give the cluster its credentials. */
@Restricted(NoExternalUse.class)
public abstract class FluxPullStep extends FluxRepositoryStep {
    private static final long serialVersionUID = 1;

    private @Nullable String pullCredentialsId;
    private @Nullable String pullUrl;
    private @Nullable String githubAppId;
    private @Nullable String githubAppInstallationId;
    private @Nullable String githubAppInstallationOwner;
    private @Nullable String githubAppBaseUrl;
    private boolean disableSecretCreation;
    private @Nullable String registryCredentialsId;

    FluxPullStep(String url) {
        super(url);
    }

    final boolean storesPushCredential() {
        return pullCredentialsId == null && !disableSecretCreation;
    }

    final PullCredentials pull(GitCredentialSource credentials, String registry) {
        GitCredential.Password login =
                registryCredentialsId == null ? null : credentials.login(registryCredentialsId, "https://" + registry);
        if (githubAppId != null) {
            var app = new PullCredentials.GitHubApp(
                    githubAppId,
                    Util.fixNull(githubAppInstallationId),
                    Util.fixNull(githubAppInstallationOwner),
                    Util.fixNull(githubAppBaseUrl),
                    pullCredentialsId == null ? "" : credentials.source().text(pullCredentialsId));
            return new PullCredentials(!disableSecretCreation, pullUrl, null, app, login);
        }
        GitUrl address = GitUrl.parse("pullUrl", requireNonNullElse(pullUrl, getUrl()));
        GitCredential own = pullCredentialsId == null ? null : credentials.git(pullCredentialsId, address, true);
        return new PullCredentials(!disableSecretCreation, pullUrl, own, null, login);
    }

    public @Nullable String getPullCredentialsId() {
        return pullCredentialsId;
    }

    @DataBoundSetter
    public void setPullCredentialsId(@Nullable String pullCredentialsId) {
        this.pullCredentialsId = Util.fixEmptyAndTrim(pullCredentialsId);
    }

    public @Nullable String getPullUrl() {
        return pullUrl;
    }

    @DataBoundSetter
    public void setPullUrl(@Nullable String pullUrl) {
        this.pullUrl = Util.fixEmptyAndTrim(pullUrl);
    }

    public @Nullable String getGithubAppId() {
        return githubAppId;
    }

    @DataBoundSetter
    public void setGithubAppId(@Nullable String githubAppId) {
        this.githubAppId = Util.fixEmptyAndTrim(githubAppId);
    }

    public @Nullable String getGithubAppInstallationId() {
        return githubAppInstallationId;
    }

    @DataBoundSetter
    public void setGithubAppInstallationId(@Nullable String githubAppInstallationId) {
        this.githubAppInstallationId = Util.fixEmptyAndTrim(githubAppInstallationId);
    }

    public @Nullable String getGithubAppInstallationOwner() {
        return githubAppInstallationOwner;
    }

    @DataBoundSetter
    public void setGithubAppInstallationOwner(@Nullable String githubAppInstallationOwner) {
        this.githubAppInstallationOwner = Util.fixEmptyAndTrim(githubAppInstallationOwner);
    }

    public @Nullable String getGithubAppBaseUrl() {
        return githubAppBaseUrl;
    }

    @DataBoundSetter
    public void setGithubAppBaseUrl(@Nullable String githubAppBaseUrl) {
        this.githubAppBaseUrl = Util.fixEmptyAndTrim(githubAppBaseUrl);
    }

    public boolean isDisableSecretCreation() {
        return disableSecretCreation;
    }

    @DataBoundSetter
    public void setDisableSecretCreation(boolean disableSecretCreation) {
        this.disableSecretCreation = disableSecretCreation;
    }

    public @Nullable String getRegistryCredentialsId() {
        return registryCredentialsId;
    }

    @DataBoundSetter
    public void setRegistryCredentialsId(@Nullable String registryCredentialsId) {
        this.registryCredentialsId = Util.fixEmptyAndTrim(registryCredentialsId);
    }
}
