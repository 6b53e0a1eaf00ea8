package io.jenkins.plugins.gitopsapply.jenkins.review;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.Extension;
import hudson.Util;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.AgentRunner;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.promote.GitArguments;
import io.jenkins.plugins.gitopsapply.jenkins.promote.GitForm;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ArgoCdStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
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

/** {@code gitopsReview}. {@link ReviewBinding} makes the request from these arguments. */
@Restricted(NoExternalUse.class)
public final class ReviewStep extends ArgoCdStep implements GitArguments {
    private static final long serialVersionUID = 1;

    private @Nullable String pullRequest;
    private @Nullable String head;
    private @Nullable String base;
    private @Nullable String selector;
    private @Nullable List<String> ignore;
    private boolean previewByCopy;
    private @Nullable String url;
    private @Nullable String gitCredentialsId;
    private @Nullable String gitHostKind;
    private @Nullable String gitCaCertificate;
    private @Nullable String knownHosts;
    private boolean trustOnFirstUse;
    private boolean allowInsecureHttp;
    private @Nullable List<String> hostKeyAlgorithms;

    @DataBoundConstructor
    public ReviewStep() {}

    @Override
    protected RunAction action() {
        RunAction asked = super.action();
        if (asked.destroys()) {
            throw Failure.invalid(
                    "A review has no " + argument("action") + " \"" + asked.word() + "\".", "Use plan or apply.");
        }
        return asked == RunAction.APPLY ? RunAction.REVIEW : asked;
    }

    @Override
    public Runner runner(Run<?, ?> run, Supplier<BuildContext> build, RunContext context) {
        return new AgentRunner(run, () -> new ReviewBinding(this, build.get()).place(), this::operation);
    }

    @Override
    protected Operation operation(BuildContext build) {
        return new ReviewBinding(this, build).operation();
    }

    public @Nullable String getPullRequest() {
        return pullRequest;
    }

    @DataBoundSetter
    public void setPullRequest(@Nullable String pullRequest) {
        this.pullRequest = Util.fixEmptyAndTrim(pullRequest);
    }

    public @Nullable String getHead() {
        return head;
    }

    @DataBoundSetter
    public void setHead(@Nullable String head) {
        this.head = Util.fixEmptyAndTrim(head);
    }

    public @Nullable String getBase() {
        return base;
    }

    @DataBoundSetter
    public void setBase(@Nullable String base) {
        this.base = Util.fixEmptyAndTrim(base);
    }

    public @Nullable String getSelector() {
        return selector;
    }

    @DataBoundSetter
    public void setSelector(@Nullable String selector) {
        this.selector = Util.fixEmptyAndTrim(selector);
    }

    public @Nullable List<String> getIgnore() {
        return ignore;
    }

    @DataBoundSetter
    public void setIgnore(String @Nullable [] ignore) {
        this.ignore = StepArguments.list(ignore);
    }

    public boolean isPreviewByCopy() {
        return previewByCopy;
    }

    @DataBoundSetter
    public void setPreviewByCopy(boolean previewByCopy) {
        this.previewByCopy = previewByCopy;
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
    public @Nullable String getGitHostKind() {
        return gitHostKind;
    }

    @DataBoundSetter
    public void setGitHostKind(@Nullable String gitHostKind) {
        this.gitHostKind = Util.fixEmptyAndTrim(gitHostKind);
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
            return "gitopsReview";
        }

        @Override
        public String getDisplayName() {
            return "Review a pull request of a config repository";
        }

        @Override
        protected List<RunAction> offeredActions() {
            return List.of(RunAction.APPLY, RunAction.PLAN);
        }
    }
}
