package io.jenkins.plugins.gitopsapply.jenkins.steps;

import hudson.Util;
import hudson.model.Item;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.NamedServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.Servers;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** A step that talks to one Argo CD: a named server, or one given by URL. */
public abstract class ArgoCdStep extends GitOpsStep {
    private static final long serialVersionUID = 1;

    private @Nullable String server;
    private @Nullable String serverUrl;
    private @Nullable String credentialsId;
    private @Nullable String caCertificate;
    private boolean insecure;
    private @Nullable String kubeconfigCredentialsId;
    private boolean portForward;
    private @Nullable String portForwardNamespace;
    private boolean core;
    private boolean waitForServer;

    /** The position of each switch for syncing that the step has an argument for. */
    Map<DeployOption, Boolean> deploySwitches() {
        return new EnumMap<>(DeployOption.class);
    }

    final DeployOptions deployOptions() {
        return DeployOptions.of(deploySwitches());
    }

    /** Whether it would change anything in Argo CD, which a read-only server refuses. */
    private boolean writes() {
        return options().action().writes() || deployOptions().has(DeployOption.PREVIEW_BY_COPY);
    }

    @Override
    final BuildContext place(BuildContext build) {
        return named(build).map(found -> found.place(build)).orElse(build);
    }

    final ArgoCdConnection connection(BuildContext build) {
        Optional<NamedServer> named = named(build);
        if (writes()) {
            named.ifPresent(NamedServer::checkMayWrite);
        }
        ArgoCdConnection connection = named.map(found -> found.connect(build))
                .orElseGet(() -> described().connect(build.credentials(), credentialsId, build.machine()));
        return waitForServer ? connection.awaiting() : connection;
    }

    /** Empty where the step's own arguments describe the server. */
    private Optional<NamedServer> named(BuildContext build) {
        boolean located = serverUrl != null || kubeconfigCredentialsId != null;
        boolean described =
                located || caCertificate != null || insecure || portForward || portForwardNamespace != null || core;
        // A job must not be able to send a named server's credential somewhere else, or weaken its TLS.
        if (described && (server != null || !located)) {
            throw new Failure(
                    "serverUrl, caCertificate, insecure and the Kubernetes arguments cannot change a named server.",
                    "Give either server, or serverUrl or kubeconfigCredentialsId with what that needs.");
        }
        return described ? Optional.empty() : Optional.of(NamedServer.find(build, server, credentialsId));
    }

    private ArgoCdServer described() {
        var given = new ArgoCdServer("", serverUrl);
        given.setCaCertificate(caCertificate);
        given.setInsecure(insecure);
        given.setKubeconfigCredentialsId(kubeconfigCredentialsId);
        given.setPortForward(portForward);
        given.setPortForwardNamespace(portForwardNamespace);
        given.setCore(core);
        return given;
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

    public abstract static class ArgoCdStepDescriptor extends GitOpsStepDescriptor {
        /** For the part of the form that all steps which sync have. */
        public Map<String, String> getDeployOptionLabels() {
            return DeployOption.labels();
        }

        @POST
        public ListBoxModel doFillServerItems(@AncestorInPath @Nullable Item item, @QueryParameter String server) {
            boolean permitted = item == null
                    ? Jenkins.get().hasPermission(Jenkins.ADMINISTER)
                    : item.hasPermission(Item.EXTENDED_READ);
            var servers = new ListBoxModel(new ListBoxModel.Option("- the only one configured, or a URL -", ""));
            Stream.concat(
                            permitted ? Servers.visibleTo(item).names().stream() : Stream.empty(),
                            Stream.ofNullable(Util.fixEmpty(server)))
                    .distinct()
                    .forEach(servers::add);
            return servers;
        }

        @POST
        public ListBoxModel doFillKubeconfigCredentialsIdItems(
                @AncestorInPath @Nullable Item item, @QueryParameter String kubeconfigCredentialsId) {
            return CredentialList.of(item, null, kubeconfigCredentialsId, CredentialSource.TEXT_TYPES);
        }

        @POST
        public ListBoxModel doFillCredentialsIdItems(
                @AncestorInPath @Nullable Item item,
                @QueryParameter String serverUrl,
                @QueryParameter String credentialsId) {
            return CredentialList.of(item, serverUrl, credentialsId, ArgoCdServer.LOGIN_TYPES);
        }
    }
}
