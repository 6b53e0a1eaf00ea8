package io.jenkins.plugins.gitopsapply.jenkins.config.git;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.Util;
import hudson.model.Describable;
import io.jenkins.plugins.gitopsapply.Failure;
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
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** The repositories below one URL, and how to push to them. It holds the ids of credentials, never their values. */
public final class GitHost extends ConfiguredServer implements Describable<GitHost>, AuthorArguments {
    private final String url;
    private String kind = GitHostKind.GITHUB.word();
    private @Nullable String credentialsId;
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
        return Stream.of(credentialsId, gpgKeyRingCredentialsId, gpgPassphraseCredentialsId)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The login for one of its repositories. */
    GitLogin login(GitUrl repository, CredentialSource credentials) {
        NetworkSettings.checkCompliance(repository.toString(), false);
        return new GitLogin(
                repository.toString(),
                HostSettings.of(GitHostKind.parse(argument("kind"), kind)),
                credentialsId == null
                        ? null
                        : new GitCredentialSource(credentials).git(credentialsId, repository, false),
                new HostTrust(caCertificate, allowInsecureHttp, Util.fixNull(knownHosts), false, List.of()),
                NetworkSettings.proxy(),
                author(credentials, GitLogin.DEFAULT_AUTHOR),
                isReadOnly());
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
