package io.jenkins.plugins.gitopsapply.jenkins.config;

import com.cloudbees.plugins.credentials.common.StandardCredentials;
import com.cloudbees.plugins.credentials.common.StandardUsernamePasswordCredentials;
import hudson.Util;
import hudson.model.Describable;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.kube.LocalAccess;
import java.util.ArrayList;
import java.util.List;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** An Argo CD and how to reach it. It holds the ids of credentials, never their values. */
@Restricted(NoExternalUse.class)
public final class ArgoCdServer extends ConfiguredServer implements Describable<ArgoCdServer> {
    /** A Secret text is a token; a user name and password log in. */
    public static final List<Class<? extends StandardCredentials>> LOGIN_TYPES =
            List.of(StringCredentials.class, StandardUsernamePasswordCredentials.class);

    private final String name;
    private final String url;
    private @Nullable String credentialsId;
    private @Nullable String caCertificate;
    private boolean insecure;
    private @Nullable String clientCertificateCredentialsId;
    private @Nullable String headers;
    private @Nullable String headersCredentialsId;
    private volatile @Nullable List<ExtraHeader> extraHeaders;
    private @Nullable String userAgent;
    private @Nullable String kubeconfigCredentialsId;
    private @Nullable String kubeContext;
    private boolean portForward;
    private @Nullable String portForwardNamespace;
    private @Nullable String serverName;
    private boolean core;
    private boolean waitForServer;

    private boolean allowTokens;

    @DataBoundConstructor
    public ArgoCdServer(@Nullable String name, @Nullable String url) {
        this.name = Util.fixNull(name).strip();
        this.url = Util.fixNull(url).strip();
    }

    /**
     * @param login the id of a credential to use in place of the server's own
     * @param local what a kubeconfig may use of the machine that does the work; null for the controller
     */
    public ArgoCdConnection connect(CredentialSource credentials, @Nullable String login, @Nullable LocalAccess local) {
        return new ServerConnector(this, login).connect(credentials, local);
    }

    @Override
    protected String identity() {
        return name;
    }

    @Override
    public String title() {
        return "Argo CD server \"" + name + "\"";
    }

    public String getName() {
        return name;
    }

    public String getUrl() {
        return url;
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

    public boolean isInsecure() {
        return insecure;
    }

    @DataBoundSetter
    public void setInsecure(boolean insecure) {
        this.insecure = insecure;
    }

    public @Nullable String getClientCertificateCredentialsId() {
        return clientCertificateCredentialsId;
    }

    @DataBoundSetter
    public void setClientCertificateCredentialsId(@Nullable String clientCertificateCredentialsId) {
        this.clientCertificateCredentialsId = Util.fixEmptyAndTrim(clientCertificateCredentialsId);
    }

    public @Nullable String getHeaders() {
        return headers;
    }

    /** Lines of {@code Name: value}, which {@link HeaderMigration} turns into {@link #getExtraHeaders}. */
    @DataBoundSetter
    public void setHeaders(@Nullable String headers) {
        this.headers = Util.fixEmptyAndTrim(headers);
    }

    public @Nullable String getHeadersCredentialsId() {
        return headersCredentialsId;
    }

    @DataBoundSetter
    public void setHeadersCredentialsId(@Nullable String headersCredentialsId) {
        this.headersCredentialsId = Util.fixEmptyAndTrim(headersCredentialsId);
    }

    public List<ExtraHeader> getExtraHeaders() {
        return List.copyOf(Util.fixNull(extraHeaders));
    }

    @DataBoundSetter
    public void setExtraHeaders(List<ExtraHeader> extraHeaders) {
        this.extraHeaders = extraHeaders.isEmpty() ? null : new ArrayList<>(extraHeaders);
    }

    public @Nullable String getUserAgent() {
        return userAgent;
    }

    @DataBoundSetter
    public void setUserAgent(@Nullable String userAgent) {
        this.userAgent = Util.fixEmptyAndTrim(userAgent);
    }

    public @Nullable String getKubeconfigCredentialsId() {
        return kubeconfigCredentialsId;
    }

    @DataBoundSetter
    public void setKubeconfigCredentialsId(@Nullable String kubeconfigCredentialsId) {
        this.kubeconfigCredentialsId = Util.fixEmptyAndTrim(kubeconfigCredentialsId);
    }

    public boolean isPortForward() {
        return portForward;
    }

    @DataBoundSetter
    public void setPortForward(boolean portForward) {
        this.portForward = portForward;
    }

    public @Nullable String getPortForwardNamespace() {
        return portForwardNamespace;
    }

    @DataBoundSetter
    public void setPortForwardNamespace(@Nullable String portForwardNamespace) {
        this.portForwardNamespace = Util.fixEmptyAndTrim(portForwardNamespace);
    }

    public boolean isCore() {
        return core;
    }

    @DataBoundSetter
    public void setCore(boolean core) {
        this.core = core;
    }

    public boolean isWaitForServer() {
        return waitForServer;
    }

    @DataBoundSetter
    public void setWaitForServer(boolean waitForServer) {
        this.waitForServer = waitForServer;
    }

    public @Nullable String getKubeContext() {
        return kubeContext;
    }

    @DataBoundSetter
    public void setKubeContext(@Nullable String kubeContext) {
        this.kubeContext = Util.fixEmptyAndTrim(kubeContext);
    }

    public @Nullable String getServerName() {
        return serverName;
    }

    @DataBoundSetter
    public void setServerName(@Nullable String serverName) {
        this.serverName = Util.fixEmptyAndTrim(serverName);
    }

    public boolean isAllowTokens() {
        return allowTokens;
    }

    @DataBoundSetter
    public void setAllowTokens(boolean allowTokens) {
        this.allowTokens = allowTokens;
    }
}
