package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNullElse;

import com.cloudbees.plugins.credentials.common.StandardUsernamePasswordCredentials;
import hudson.Extension;
import hudson.Util;
import hudson.model.Item;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.flux.BootstrapOptions;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.flux.SyncSettings;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.GitCredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.AuthorForm;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.promote.PromoteStep;
import io.jenkins.plugins.gitopsapply.jenkins.promote.PullRequestForm;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.run.Operation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** {@code fluxBootstrap}: plans, applies or destroys a Flux installation and its files in Git. */
@Restricted(NoExternalUse.class)
public final class FluxBootstrapStep extends FluxInstallationStep {
    private static final long serialVersionUID = 1;

    private final String kubeconfigCredentialsId;
    private @Nullable String path;
    private @Nullable String kubeContext;
    private @Nullable String interval;
    private @Nullable String secretName;
    private boolean recurseSubmodules;
    private @Nullable String kustomizationOverride;
    private boolean wait = true;
    private boolean adopt;
    private boolean keepNamespace;
    private boolean keepGitFiles;
    private boolean deleteUserObjects;

    @DataBoundConstructor
    public FluxBootstrapStep(String url, String kubeconfigCredentialsId) {
        super(url);
        this.kubeconfigCredentialsId = kubeconfigCredentialsId;
    }

    @Override
    protected Operation operation(BuildContext build) {
        var credentials = new GitCredentialSource(build.credentials());

        InputText kubeconfig = InputText.of("kubeconfig", credentials.source().text(kubeconfigCredentialsId));
        var sync = new SyncSettings(
                Util.fixNull(path),
                requireNonNullElse(interval, SyncSettings.DEFAULT_INTERVAL),
                requireNonNullElse(secretName, SyncSettings.DEFAULT_SECRET_NAME),
                recurseSubmodules,
                kustomizationOverride);
        GitLogin login =
                login(build, storesPushCredential() && !options().action().destroys());
        return new FluxBootstrap(
                new Kubeconfig(List.of(kubeconfig), kubeContext, build.localAccess(), NetworkSettings.proxy()),
                new GitRemote(getUrl(), login.credential(), login.trust(), login.proxy()),
                commits(login, build.run(), wait),
                sync,
                pull(credentials, installation().registry()),
                release(build),
                installation(),
                new BootstrapOptions(wait, adopt, keepNamespace, keepGitFiles, deleteUserObjects));
    }

    public @Nullable String getPath() {
        return path;
    }

    @DataBoundSetter
    public void setPath(@Nullable String path) {
        this.path = Util.fixEmptyAndTrim(path);
    }

    public String getKubeconfigCredentialsId() {
        return kubeconfigCredentialsId;
    }

    public @Nullable String getKubeContext() {
        return kubeContext;
    }

    @DataBoundSetter
    public void setKubeContext(@Nullable String kubeContext) {
        this.kubeContext = Util.fixEmptyAndTrim(kubeContext);
    }

    public @Nullable String getInterval() {
        return interval;
    }

    @DataBoundSetter
    public void setInterval(@Nullable String interval) {
        this.interval = Util.fixEmptyAndTrim(interval);
    }

    public @Nullable String getSecretName() {
        return secretName;
    }

    @DataBoundSetter
    public void setSecretName(@Nullable String secretName) {
        this.secretName = Util.fixEmptyAndTrim(secretName);
    }

    public boolean isRecurseSubmodules() {
        return recurseSubmodules;
    }

    @DataBoundSetter
    public void setRecurseSubmodules(boolean recurseSubmodules) {
        this.recurseSubmodules = recurseSubmodules;
    }

    public @Nullable String getKustomizationOverride() {
        return kustomizationOverride;
    }

    @DataBoundSetter
    public void setKustomizationOverride(@Nullable String kustomizationOverride) {
        this.kustomizationOverride = Util.fixEmpty(kustomizationOverride);
    }

    public boolean isWait() {
        return wait;
    }

    @DataBoundSetter
    public void setWait(boolean wait) {
        this.wait = wait;
    }

    public boolean isAdopt() {
        return adopt;
    }

    @DataBoundSetter
    public void setAdopt(boolean adopt) {
        this.adopt = adopt;
    }

    public boolean isKeepNamespace() {
        return keepNamespace;
    }

    @DataBoundSetter
    public void setKeepNamespace(boolean keepNamespace) {
        this.keepNamespace = keepNamespace;
    }

    public boolean isKeepGitFiles() {
        return keepGitFiles;
    }

    @DataBoundSetter
    public void setKeepGitFiles(boolean keepGitFiles) {
        this.keepGitFiles = keepGitFiles;
    }

    public boolean isDeleteUserObjects() {
        return deleteUserObjects;
    }

    @DataBoundSetter
    public void setDeleteUserObjects(boolean deleteUserObjects) {
        this.deleteUserObjects = deleteUserObjects;
    }

    @Extension
    public static final class DescriptorImpl extends GitOpsStepDescriptor implements AuthorForm, PullRequestForm {
        public DescriptorImpl() {
            SHARED_HELP.forEach(field -> addHelpFileRedirect(field, GitHost.class, field));
            List.of("merge", "mergeTimeout", "gitHostKind")
                    .forEach(field -> addHelpFileRedirect(field, PromoteStep.class, field));
        }

        @Override
        public String getDefaultAuthor() {
            return CommitAuthor.DEFAULT_NAME;
        }

        @Override
        public String getFunctionName() {
            return "fluxBootstrap";
        }

        @Override
        public String getDisplayName() {
            return "Plan, apply or destroy a Flux bootstrap";
        }

        @POST
        public ListBoxModel doFillGitCredentialsIdItems(
                @AncestorInPath @Nullable Item item, @QueryParameter String gitCredentialsId) {
            return CredentialList.of(item, null, gitCredentialsId, GitCredentialSource.GIT_TYPES);
        }

        @POST
        public ListBoxModel doFillPullCredentialsIdItems(
                @AncestorInPath @Nullable Item item, @QueryParameter String pullCredentialsId) {
            return CredentialList.of(
                    item,
                    null,
                    pullCredentialsId,
                    Stream.concat(GitCredentialSource.GIT_TYPES.stream(), CredentialSource.TEXT_TYPES.stream())
                            .toList());
        }

        @POST
        public ListBoxModel doFillKubeconfigCredentialsIdItems(
                @AncestorInPath @Nullable Item item, @QueryParameter String kubeconfigCredentialsId) {
            return CredentialList.of(item, null, kubeconfigCredentialsId, CredentialSource.TEXT_TYPES);
        }

        @POST
        public ListBoxModel doFillRegistryCredentialsIdItems(
                @AncestorInPath @Nullable Item item, @QueryParameter String registryCredentialsId) {
            return CredentialList.of(
                    item, null, registryCredentialsId, List.of(StandardUsernamePasswordCredentials.class));
        }
    }
}
