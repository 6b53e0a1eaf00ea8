package io.jenkins.plugins.gitopsapply.jenkins.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import hudson.Extension;
import hudson.Util;
import hudson.model.Run;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.ChoiceList;
import io.jenkins.plugins.gitopsapply.jenkins.promote.GitArguments;
import io.jenkins.plugins.gitopsapply.jenkins.promote.GitForm;
import io.jenkins.plugins.gitopsapply.jenkins.promote.GitReadingRunner;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ArgoCdStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.ServerChoice;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.promote.argocd.wait.AwaitedState;
import io.jenkins.plugins.gitopsapply.promote.argocd.wait.WaitGoal;
import io.jenkins.plugins.gitopsapply.promote.argocd.wait.WaitOperation;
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
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** {@code argocdWait}. */
@Restricted(NoExternalUse.class)
public final class WaitStep extends ArgoCdStep implements GitArguments {
    private static final long serialVersionUID = 1;

    private @Nullable List<String> name;
    private @Nullable String selector;
    private @Nullable String revision;
    private @Nullable List<String> image;
    private @Nullable String url;
    private @Nullable String gitCredentialsId;
    private @Nullable String gitCaCertificate;
    private @Nullable String knownHosts;
    private boolean trustOnFirstUse;
    private boolean allowInsecureHttp;
    private @Nullable List<String> hostKeyAlgorithms;

    /** The argument {@code for}, which Java does not allow as a field's name. */
    private String awaited = AwaitedState.HEALTHY.word();

    @DataBoundConstructor
    public WaitStep() {}

    @Override
    protected RunAction action() {
        var defaults = new WaitStep();
        if (!getAction().equals(defaults.getAction()) || !getOnDrift().equals(defaults.getOnDrift())) {
            throw Failure.invalid(
                    "argocdWait only reads, so it has no " + argument("action") + " or " + argument("onDrift") + ".",
                    "Leave them out.");
        }
        return RunAction.WAIT;
    }

    /** Only a wait for a given commit reads Git, so no other gets a Git credential. */
    @Override
    public Runner runner(Run<?, ?> run, Supplier<BuildContext> build, RunContext context) {
        return revision == null
                ? super.runner(run, build, context)
                : new GitReadingRunner(
                        this, run, () -> new ServerChoice(this).place(build.get()), context, this::operation);
    }

    @Override
    protected Operation operation(BuildContext build) {
        return operation(build, new GitAccess(null, null, List.of()));
    }

    private WaitOperation operation(BuildContext build, GitAccess git) {
        // A list that came out empty must not let any release pass.
        if (image != null && image.isEmpty()) {
            throw Failure.invalid(argument("image") + " is an empty list.", "Add an image, or leave it out.");
        }
        return new WaitOperation(
                new ServerChoice(this).connect(build),
                new ApplicationSelection(requireNonNullElse(name, List.of()), selector),
                new WaitGoal(AwaitedState.parse(awaited), revision, requireNonNullElse(image, List.of())),
                git);
    }

    public String getFor() {
        return awaited;
    }

    @DataBoundSetter
    public void setFor(String awaited) {
        this.awaited = awaited;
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

    public @Nullable String getRevision() {
        return revision;
    }

    @DataBoundSetter
    public void setRevision(@Nullable String revision) {
        this.revision = Util.fixEmptyAndTrim(revision);
    }

    public @Nullable List<String> getImage() {
        return image;
    }

    @DataBoundSetter
    public void setImage(String @Nullable [] image) {
        this.image = StepArguments.list(image);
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
    public static final class DescriptorImpl extends ArgoCdStepDescriptor implements GitForm {
        public DescriptorImpl() {
            GitForm.redirectHelp(this::addHelpFileRedirect);
        }

        @Override
        public String getFunctionName() {
            return "argocdWait";
        }

        @Override
        public String getDisplayName() {
            return "Wait for Argo CD applications";
        }

        @POST
        @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
        public ListBoxModel doFillForItems(@QueryParameter("for") String awaited) {
            return ChoiceList.ofWords(awaited, AwaitedState.words());
        }
    }
}
