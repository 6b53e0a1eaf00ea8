package io.jenkins.plugins.gitopsapply.jenkins.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.Extension;
import hudson.Util;
import hudson.model.Item;
import hudson.model.Run;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.promote.GitArguments;
import io.jenkins.plugins.gitopsapply.jenkins.promote.GitForm;
import io.jenkins.plugins.gitopsapply.jenkins.promote.GitReadingRunner;
import io.jenkins.plugins.gitopsapply.jenkins.steps.FluxBootstrapStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStepDescriptor;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.promote.flux.FluxReconcile;
import io.jenkins.plugins.gitopsapply.promote.flux.FluxSelection;
import io.jenkins.plugins.gitopsapply.promote.flux.ReconcileOptions;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** {@code fluxReconcile}: has Flux fetch and apply now, and waits until that is healthy. */
@Restricted(NoExternalUse.class)
public final class FluxReconcileStep extends GitOpsStep implements GitArguments {
    private static final long serialVersionUID = 1;

    private final String kubeconfigCredentialsId;
    private @Nullable List<String> name;
    private @Nullable String selector;
    private @Nullable String namespace;
    private @Nullable String kubeContext;
    private @Nullable String revision;
    private boolean request = true;
    private boolean force;
    private boolean reset;
    private @Nullable String url;
    private @Nullable String gitCredentialsId;
    private @Nullable String gitCaCertificate;
    private @Nullable String knownHosts;
    private boolean trustOnFirstUse;
    private boolean allowInsecureHttp;
    private @Nullable List<String> hostKeyAlgorithms;

    @DataBoundConstructor
    public FluxReconcileStep(String kubeconfigCredentialsId) {
        this.kubeconfigCredentialsId = kubeconfigCredentialsId;
    }

    @Override
    protected RunAction action() {
        RunAction action = super.action();
        if (action.destroys()) {
            throw Failure.invalid(
                    "A reconciliation has nothing to destroy.", "Set " + argument("action") + " to apply or plan.");
        }
        return action;
    }

    @Override
    public Runner runner(Run<?, ?> run, Supplier<BuildContext> build, RunContext context) {
        return new GitReadingRunner(this, run, build, context, this::operation);
    }

    @Override
    protected Operation operation(BuildContext build) {
        return operation(build, new GitAccess(null, null, List.of()));
    }

    private FluxReconcile operation(BuildContext build, GitAccess git) {
        InputText kubeconfig = InputText.of("kubeconfig", build.credentials().text(kubeconfigCredentialsId));
        return new FluxReconcile(
                new Kubeconfig(List.of(kubeconfig), kubeContext, build.localAccess(), NetworkSettings.proxy()),
                new FluxSelection(Util.fixNull(name), selector, namespace),
                new ReconcileOptions(revision, request, force, reset),
                git);
    }

    public String getKubeconfigCredentialsId() {
        return kubeconfigCredentialsId;
    }

    public @Nullable List<String> getName() {
        return name;
    }

    @DataBoundSetter
    public void setName(String @Nullable [] name) {
        this.name = StepArguments.list(name);
    }

    public @Nullable String getSelector() {
        return selector;
    }

    @DataBoundSetter
    public void setSelector(@Nullable String selector) {
        this.selector = Util.fixEmptyAndTrim(selector);
    }

    public @Nullable String getNamespace() {
        return namespace;
    }

    @DataBoundSetter
    public void setNamespace(@Nullable String namespace) {
        this.namespace = Util.fixEmptyAndTrim(namespace);
    }

    public @Nullable String getKubeContext() {
        return kubeContext;
    }

    @DataBoundSetter
    public void setKubeContext(@Nullable String kubeContext) {
        this.kubeContext = Util.fixEmptyAndTrim(kubeContext);
    }

    public @Nullable String getRevision() {
        return revision;
    }

    @DataBoundSetter
    public void setRevision(@Nullable String revision) {
        this.revision = Util.fixEmptyAndTrim(revision);
    }

    public boolean isRequest() {
        return request;
    }

    @DataBoundSetter
    public void setRequest(boolean request) {
        this.request = request;
    }

    public boolean isForce() {
        return force;
    }

    @DataBoundSetter
    public void setForce(boolean force) {
        this.force = force;
    }

    public boolean isReset() {
        return reset;
    }

    @DataBoundSetter
    public void setReset(boolean reset) {
        this.reset = reset;
    }

    @Override
    public @Nullable String getUrl() {
        return url;
    }

    @DataBoundSetter
    public void setUrl(@Nullable String url) {
        this.url = Util.fixEmptyAndTrim(url);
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
    public @Nullable String getGitCaCertificate() {
        return gitCaCertificate;
    }

    @DataBoundSetter
    public void setGitCaCertificate(@Nullable String gitCaCertificate) {
        this.gitCaCertificate = Util.fixEmptyAndTrim(gitCaCertificate);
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

    @Extension
    public static final class DescriptorImpl extends GitOpsStepDescriptor implements GitForm {
        public DescriptorImpl() {
            GitForm.redirectHelp(this::addHelpFileRedirect);
            addHelpFileRedirect("kubeContext", FluxBootstrapStep.class, "kubeContext");
        }

        @Override
        public String getFunctionName() {
            return "fluxReconcile";
        }

        @Override
        public String getDisplayName() {
            return "Have Flux reconcile, and wait";
        }

        @Override
        protected List<RunAction> offeredActions() {
            return List.of(RunAction.APPLY, RunAction.PLAN);
        }

        @POST
        public ListBoxModel doFillKubeconfigCredentialsIdItems(
                @AncestorInPath @Nullable Item item, @QueryParameter String kubeconfigCredentialsId) {
            return CredentialList.of(item, null, kubeconfigCredentialsId, CredentialSource.TEXT_TYPES);
        }
    }
}
