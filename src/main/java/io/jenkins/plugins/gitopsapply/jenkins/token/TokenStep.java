package io.jenkins.plugins.gitopsapply.jenkins.token;

import hudson.Util;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenOwner;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.NamedServer;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.Serializable;
import java.time.Duration;
import java.util.Optional;
import org.jenkinsci.plugins.workflow.steps.Step;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.DataBoundSetter;

/** A step about the tokens of one role or account. It holds only names, so it can be stored. */
public abstract class TokenStep extends Step implements Serializable {
    private static final long serialVersionUID = 1;

    private @Nullable String project;
    private @Nullable String role;
    private @Nullable String account;
    private @Nullable String server;
    private @Nullable String serverUrl;
    private @Nullable String credentialsId;
    private String timeout = RunOptions.DEFAULT_TIMEOUT;

    final TokenOwner holder() {
        return TokenOwner.of(project, role, account);
    }

    final Duration limit() {
        return Durations.require("timeout", timeout);
    }

    /** The build as this step's work must use it. */
    final BuildContext place(BuildContext build) {
        return named(build).map(found -> found.place(build)).orElse(build);
    }

    final ArgoCdConnection connectionToIssue(BuildContext build) {
        named(build).ifPresent(NamedServer::checkMayIssueTokens);
        return connectionToRevoke(build);
    }

    /** It needs no consent, which may have been withdrawn since the token was issued. */
    final ArgoCdConnection connectionToRevoke(BuildContext build) {
        return named(build)
                .map(found -> found.connect(build))
                .orElseGet(() -> new ArgoCdServer("", serverUrl).connect(build.credentials(), credentialsId, null));
    }

    private Optional<NamedServer> named(BuildContext build) {
        if (serverUrl == null) {
            return Optional.of(NamedServer.find(build, server, credentialsId));
        }
        if (server != null) {
            throw new Failure(
                    "serverUrl cannot change a named server.", "Give either server, or serverUrl with credentialsId.");
        }
        return Optional.empty();
    }

    public @Nullable String getProject() {
        return project;
    }

    @DataBoundSetter
    public void setProject(@Nullable String project) {
        this.project = Util.fixEmptyAndTrim(project);
    }

    public @Nullable String getRole() {
        return role;
    }

    @DataBoundSetter
    public void setRole(@Nullable String role) {
        this.role = Util.fixEmptyAndTrim(role);
    }

    public @Nullable String getAccount() {
        return account;
    }

    @DataBoundSetter
    public void setAccount(@Nullable String account) {
        this.account = Util.fixEmptyAndTrim(account);
    }

    public @Nullable String getServer() {
        return server;
    }

    @DataBoundSetter
    public void setServer(@Nullable String server) {
        this.server = Util.fixEmptyAndTrim(server);
    }

    public @Nullable String getServerUrl() {
        return serverUrl;
    }

    @DataBoundSetter
    public void setServerUrl(@Nullable String serverUrl) {
        this.serverUrl = Util.fixEmptyAndTrim(serverUrl);
    }

    public @Nullable String getCredentialsId() {
        return credentialsId;
    }

    @DataBoundSetter
    public void setCredentialsId(@Nullable String credentialsId) {
        this.credentialsId = Util.fixEmptyAndTrim(credentialsId);
    }

    public String getTimeout() {
        return timeout;
    }

    @DataBoundSetter
    public void setTimeout(String timeout) {
        this.timeout = timeout;
    }
}
