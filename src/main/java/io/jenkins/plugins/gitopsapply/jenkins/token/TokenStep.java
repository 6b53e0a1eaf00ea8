package io.jenkins.plugins.gitopsapply.jenkins.token;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.Util;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenOwner;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.config.NamedServer;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ArgoCdStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GetStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.ConnectionArguments;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.ServerChoice;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.Serializable;
import java.time.Duration;
import jenkins.model.Jenkins;
import org.jenkinsci.plugins.workflow.steps.Step;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;

/** A step about the tokens of one role or account. It holds only names, so it can be stored. */
@Restricted(NoExternalUse.class)
public abstract class TokenStep extends Step implements ConnectionArguments, Serializable {
    private static final long serialVersionUID = 1;

    private @Nullable String project;
    private @Nullable String role;
    private @Nullable String account;
    private @Nullable String server;
    private @Nullable String serverUrl;
    private @Nullable String credentialsId;
    private @Nullable String caCertificate;
    private boolean insecure;
    private @Nullable String kubeconfigCredentialsId;
    private boolean portForward;
    private @Nullable String portForwardNamespace;
    private boolean waitForServer;
    private String timeout = RunOptions.DEFAULT_TIMEOUT;

    final TokenOwner owner() {
        return TokenOwner.of(project, role, account);
    }

    final Duration timeout() {
        return Durations.require(argument("timeout"), timeout);
    }

    /** The build as this step's work must use it. */
    final BuildContext place(BuildContext build) {
        return new ServerChoice(this).place(build);
    }

    final ArgoCdConnection connectionToIssue(BuildContext build) {
        var choice = new ServerChoice(this);
        choice.named(build).ifPresent(NamedServer::checkMayIssueTokens);
        return choice.connect(build);
    }

    /** It does not need {@code allowTokens}, which may have been turned off since the token was issued. */
    final ArgoCdConnection connectionToRevoke(BuildContext build) {
        return new ServerChoice(this).connect(build);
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

    @Override
    public @Nullable String getServer() {
        return server;
    }

    @DataBoundSetter
    public void setServer(@Nullable String server) {
        this.server = Util.fixEmptyAndTrim(server);
    }

    @Override
    public @Nullable String getServerUrl() {
        return serverUrl;
    }

    @DataBoundSetter
    public void setServerUrl(@Nullable String serverUrl) {
        this.serverUrl = Util.fixEmptyAndTrim(serverUrl);
    }

    @Override
    public @Nullable String getCredentialsId() {
        return credentialsId;
    }

    @DataBoundSetter
    public void setCredentialsId(@Nullable String credentialsId) {
        this.credentialsId = Util.fixEmptyAndTrim(credentialsId);
    }

    @Override
    public @Nullable String getCaCertificate() {
        return caCertificate;
    }

    @DataBoundSetter
    public void setCaCertificate(@Nullable String caCertificate) {
        this.caCertificate = Util.fixEmptyAndTrim(caCertificate);
    }

    @Override
    public boolean isInsecure() {
        return insecure;
    }

    @DataBoundSetter
    public void setInsecure(boolean insecure) {
        this.insecure = insecure;
    }

    @Override
    public @Nullable String getKubeconfigCredentialsId() {
        return kubeconfigCredentialsId;
    }

    @DataBoundSetter
    public void setKubeconfigCredentialsId(@Nullable String kubeconfigCredentialsId) {
        this.kubeconfigCredentialsId = Util.fixEmptyAndTrim(kubeconfigCredentialsId);
    }

    @Override
    public boolean isPortForward() {
        return portForward;
    }

    @DataBoundSetter
    public void setPortForward(boolean portForward) {
        this.portForward = portForward;
    }

    @Override
    public @Nullable String getPortForwardNamespace() {
        return portForwardNamespace;
    }

    @DataBoundSetter
    public void setPortForwardNamespace(@Nullable String portForwardNamespace) {
        this.portForwardNamespace = Util.fixEmptyAndTrim(portForwardNamespace);
    }

    @Override
    public boolean isWaitForServer() {
        return waitForServer;
    }

    @DataBoundSetter
    public void setWaitForServer(boolean waitForServer) {
        this.waitForServer = waitForServer;
    }

    public String getTimeout() {
        return timeout;
    }

    @DataBoundSetter
    public void setTimeout(String timeout) {
        this.timeout = timeout;
    }

    public abstract static class TokenStepDescriptor extends ArgoCdStep.ArgoCdStepDescriptor {
        /** Jenkins looks for help only in superclasses, and that of the connection arguments is in {@link ArgoCdStep}. */
        @Override
        public @Nullable String getHelpFile(@Nullable String field) {
            String own = super.getHelpFile(field);
            return own == null ? Jenkins.get().getDescriptorOrDie(GetStep.class).getHelpFile(field) : own;
        }
    }
}
