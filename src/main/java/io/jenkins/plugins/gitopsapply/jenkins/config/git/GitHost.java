package io.jenkins.plugins.gitopsapply.jenkins.config.git;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.Util;
import hudson.model.Describable;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.GitCredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.config.ConfiguredServer;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.promote.repository.UrlPrefix;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** The repositories below one URL, and how to push to them. It holds the ids of credentials, never their values. */
@Restricted(NoExternalUse.class)
public final class GitHost extends ConfiguredServer implements Describable<GitHost>, AuthorArguments {
    private final String url;
    private String kind = GitHostKind.AUTO.word();
    private @Nullable String credentialsId;
    private @Nullable String apiUrl;
    private @Nullable String apiCredentialsId;
    private boolean allowForks;
    private @Nullable String caCertificate;
    private @Nullable String knownHosts;
    private boolean allowInsecureHttp;
    private @Nullable String authorName;
    private @Nullable String authorEmail;
    private @Nullable String gpgKeyRingCredentialsId;
    private @Nullable String gpgPassphraseCredentialsId;
    private @Nullable String gpgKeyId;

    @DataBoundConstructor
    public GitHost(@Nullable String url) {
        this.url = Util.fixNull(url).strip();
    }

    @Override
    protected String identity() {
        return url;
    }

    @Override
    public String title() {
        return "Git host \"" + url + "\"";
    }

    /** Empty if its URL is malformed. Such a host has no repository, and does not stop the builds that use others. */
    Optional<UrlPrefix> prefix() {
        try {
            return Optional.of(UrlPrefix.parse("url", url));
        } catch (Failure e) {
            return Optional.empty();
        }
    }

    List<String> credentialsIds() {
        return Stream.of(credentialsId, apiCredentialsId, gpgKeyRingCredentialsId, gpgPassphraseCredentialsId)
                .filter(Objects::nonNull)
                .toList();
    }

    /**
     * The login for one of its repositories.
     *
     * @param forksAllowed whether an administrator has allowed forks for it
     */
    GitLogin login(GitUrl repository, CredentialSource credentials, boolean forksAllowed) {
        NetworkSettings.checkCompliance(repository.toString(), false);
        return new GitLogin(
                repository.toString(),
                new HostSettings(
                        GitHostKind.parse(argument("kind"), kind),
                        apiUrl,
                        apiCredential(repository, credentials),
                        forksAllowed),
                credentialsId == null
                        ? null
                        : new GitCredentialSource(credentials).git(credentialsId, repository, false),
                new HostTrust(caCertificate, allowInsecureHttp, Util.fixNull(knownHosts), false, List.of()),
                NetworkSettings.proxy(),
                author(credentials, GitLogin.DEFAULT_AUTHOR),
                isReadOnly());
    }

    /** A credential's domain must admit the URL that it is sent to, so the one for Git is looked up again for that. */
    private @Nullable GitCredential apiCredential(GitUrl repository, CredentialSource credentials) {
        String id =
                apiCredentialsId == null && apiUrl != null && !repository.isSsh() ? credentialsId : apiCredentialsId;
        if (id == null) {
            return null;
        }
        GitUrl target = apiUrl != null
                ? GitUrl.parse("apiUrl", HostSettings.checkApiUrl(apiUrl) + "/api")
                : repository.isSsh() ? new GitUrl("https", "", repository.host(), -1, repository.path()) : repository;
        NetworkSettings.checkCompliance(target.toString(), false);
        return new GitCredentialSource(credentials).git(id, target, false);
    }

    public String getUrl() {
        return url;
    }

    public String getKind() {
        return kind;
    }

    @DataBoundSetter
    public void setKind(String kind) {
        this.kind = kind.strip();
    }

    public @Nullable String getCredentialsId() {
        return credentialsId;
    }

    @DataBoundSetter
    public void setCredentialsId(@Nullable String credentialsId) {
        this.credentialsId = Util.fixEmptyAndTrim(credentialsId);
    }

    public @Nullable String getApiUrl() {
        return apiUrl;
    }

    @DataBoundSetter
    public void setApiUrl(@Nullable String apiUrl) {
        this.apiUrl = Util.fixEmptyAndTrim(apiUrl);
    }

    public @Nullable String getApiCredentialsId() {
        return apiCredentialsId;
    }

    @DataBoundSetter
    public void setApiCredentialsId(@Nullable String apiCredentialsId) {
        this.apiCredentialsId = Util.fixEmptyAndTrim(apiCredentialsId);
    }

    public boolean isAllowForks() {
        return allowForks;
    }

    @DataBoundSetter
    public void setAllowForks(boolean allowForks) {
        this.allowForks = allowForks;
    }

    public @Nullable String getCaCertificate() {
        return caCertificate;
    }

    @DataBoundSetter
    public void setCaCertificate(@Nullable String caCertificate) {
        this.caCertificate = Util.fixEmptyAndTrim(caCertificate);
    }

    public @Nullable String getKnownHosts() {
        return knownHosts;
    }

    @DataBoundSetter
    public void setKnownHosts(@Nullable String knownHosts) {
        this.knownHosts = Util.fixEmptyAndTrim(knownHosts);
    }

    public boolean isAllowInsecureHttp() {
        return allowInsecureHttp;
    }

    @DataBoundSetter
    public void setAllowInsecureHttp(boolean allowInsecureHttp) {
        this.allowInsecureHttp = allowInsecureHttp;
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
