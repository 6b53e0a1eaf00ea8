package io.jenkins.plugins.gitopsapply.jenkins.steps;

import hudson.Util;
import hudson.model.Item;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncRetry;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.ChoiceList;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.NamedServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.Servers;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.ConnectionArguments;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.ServerChoice;
import java.util.EnumMap;
import java.util.Map;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** A step that talks to one Argo CD: a named server, or one given by URL. */
@Restricted(NoExternalUse.class)
public abstract class ArgoCdStep extends GitOpsStep implements ConnectionArguments {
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

    /** The value of each sync option that the step has an argument for. */
    Map<DeployOption, Boolean> deploySwitches() {
        return new EnumMap<>(DeployOption.class);
    }

    /** Null in a step that does not say how often a sync is retried. */
    @Nullable
    SyncRetry syncRetry() {
        return null;
    }

    final DeployOptions deployOptions() {
        return DeployOptions.of(deploySwitches(), syncRetry());
    }

    /** Whether it would change anything in Argo CD, which a read-only server refuses. */
    private boolean writes() {
        return options().action().writes() || deployOptions().has(DeployOption.PREVIEW_BY_COPY);
    }

    @Override
    final BuildContext place(BuildContext build) {
        return new ServerChoice(this).place(build);
    }

    final ArgoCdConnection connection(BuildContext build) {
        var choice = new ServerChoice(this);
        if (writes()) {
            choice.named(build).ifPresent(NamedServer::checkMayWrite);
        }
        return choice.connect(build);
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
    public boolean isCore() {
        return core;
    }

    @DataBoundSetter
    public void setCore(boolean core) {
        this.core = core;
    }

    @Override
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
            var servers = new ListBoxModel(new ListBoxModel.Option("- default: the only configured server -", ""));
            if (permitted) {
                Servers.visibleTo(item).names().stream().distinct().forEach(servers::add);
            }
            return ChoiceList.of(server, servers);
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
