package io.jenkins.plugins.gitopsapply.jenkins.promote;

import hudson.Extension;
import hudson.Util;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.AuthorArguments;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ArgoCdStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsExecution;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.promote.PromoteOperation;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** {@code gitopsPromote}. {@link PromotionRequest} makes the request from these arguments. */
@Restricted(NoExternalUse.class)
public class PromoteStep extends ArgoCdStep implements AuthorArguments, GitArguments {
    static final String NAME = "gitopsPromote";

    private static final long serialVersionUID = 1;

    private @Nullable List<String> application;
    private @Nullable String selector;
    private @Nullable List<String> flux;
    private @Nullable String kubeContext;
    private @Nullable String path;
    private @Nullable String sourceName;
    private @Nullable List<String> image;
    private @Nullable Map<String, String> set;
    private @Nullable String chartVersion;
    private @Nullable String from;
    private @Nullable String fromServer;
    private @Nullable String files;
    private boolean revert;
    private @Nullable String url;
    private @Nullable String branch;
    private @Nullable String gitCredentialsId;
    private @Nullable String gitCaCertificate;
    private @Nullable String knownHosts;
    private boolean trustOnFirstUse;
    private boolean allowInsecureHttp;
    private @Nullable List<String> hostKeyAlgorithms;
    private @Nullable String authorName;
    private @Nullable String authorEmail;
    private @Nullable String gpgKeyRingCredentialsId;
    private @Nullable String gpgPassphraseCredentialsId;
    private @Nullable String gpgKeyId;
    private @Nullable String message;
    private boolean wait = true;
    private @Nullable String healthyFor;
    private boolean revertOnFailure;
    private boolean syncPrune;

    private boolean pullRequest;
    private @Nullable String merge;
    private @Nullable String mergeTimeout;
    private @Nullable String gitHostKind;

    @DataBoundConstructor
    public PromoteStep() {}

    @Override
    public final Runner runner(Run<?, ?> run, Supplier<BuildContext> build, RunContext context) {
        return new PromotionRunner(this, run, build, context, () -> Checks.NONE, new ArrayList<>());
    }

    /** Its repositories are not known yet, so it has no Git login. */
    @Override
    protected final PromoteOperation operation(BuildContext build) {
        return new PromotionRequest(this, build)
                .operation(StepRepositories.of(this, build.run().getParent(), List.of()), Checks.NONE);
    }

    @Override
    protected final GitOpsExecution execution(StepContext context) {
        return new PromoteExecution(this, context);
    }

    @Override
    public final ArgumentNames argumentNames(ArgumentNames usual) {
        return usual.alias("name", "application");
    }

    public @Nullable List<String> getApplication() {
        return application;
    }

    @DataBoundSetter
    public void setApplication(String @Nullable [] application) {
        this.application = StepArguments.list(application);
    }

    public @Nullable String getSelector() {
        return selector;
    }

    @DataBoundSetter
    public void setSelector(@Nullable String selector) {
        this.selector = Util.fixEmptyAndTrim(selector);
    }

    public @Nullable List<String> getFlux() {
        return flux;
    }

    @DataBoundSetter
    public void setFlux(String @Nullable [] flux) {
        this.flux = StepArguments.list(flux);
    }

    public @Nullable String getKubeContext() {
        return kubeContext;
    }

    @DataBoundSetter
    public void setKubeContext(@Nullable String kubeContext) {
        this.kubeContext = Util.fixEmptyAndTrim(kubeContext);
    }

    public @Nullable String getPath() {
        return path;
    }

    @DataBoundSetter
    public void setPath(@Nullable String path) {
        this.path = Util.fixEmptyAndTrim(path);
    }

    public @Nullable String getSourceName() {
        return sourceName;
    }

    @DataBoundSetter
    public void setSourceName(@Nullable String sourceName) {
        this.sourceName = Util.fixEmptyAndTrim(sourceName);
    }

    public @Nullable List<String> getImage() {
        return image;
    }

    @DataBoundSetter
    public void setImage(String @Nullable [] image) {
        this.image = StepArguments.list(image);
    }

    public @Nullable Map<String, String> getSet() {
        return set;
    }

    @DataBoundSetter
    public void setSet(@Nullable Map<String, String> set) {
        this.set = set;
    }

    public @Nullable String getChartVersion() {
        return chartVersion;
    }

    @DataBoundSetter
    public void setChartVersion(@Nullable String chartVersion) {
        this.chartVersion = Util.fixEmptyAndTrim(chartVersion);
    }

    public @Nullable String getFrom() {
        return from;
    }

    @DataBoundSetter
    public void setFrom(@Nullable String from) {
        this.from = Util.fixEmptyAndTrim(from);
    }

    public @Nullable String getFromServer() {
        return fromServer;
    }

    @DataBoundSetter
    public void setFromServer(@Nullable String fromServer) {
        this.fromServer = Util.fixEmptyAndTrim(fromServer);
    }

    public @Nullable String getFiles() {
        return files;
    }

    @DataBoundSetter
    public void setFiles(@Nullable String files) {
        this.files = Util.fixEmptyAndTrim(files);
    }

    public boolean isRevert() {
        return revert;
    }

    @DataBoundSetter
    public void setRevert(boolean revert) {
        this.revert = revert;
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
    public @Nullable String getBranch() {
        return branch;
    }

    @DataBoundSetter
    public void setBranch(@Nullable String branch) {
        this.branch = Util.fixEmptyAndTrim(branch);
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

    public @Nullable String getMessage() {
        return message;
    }

    @DataBoundSetter
    public void setMessage(@Nullable String message) {
        this.message = Util.fixEmptyAndTrim(message);
    }

    public boolean isWait() {
        return wait;
    }

    @DataBoundSetter
    public void setWait(boolean wait) {
        this.wait = wait;
    }

    public @Nullable String getHealthyFor() {
        return healthyFor;
    }

    @DataBoundSetter
    public void setHealthyFor(@Nullable String healthyFor) {
        this.healthyFor = Util.fixEmptyAndTrim(healthyFor);
    }

    public boolean isRevertOnFailure() {
        return revertOnFailure;
    }

    @DataBoundSetter
    public void setRevertOnFailure(boolean revertOnFailure) {
        this.revertOnFailure = revertOnFailure;
    }

    public boolean isSyncPrune() {
        return syncPrune;
    }

    @DataBoundSetter
    public void setSyncPrune(boolean syncPrune) {
        this.syncPrune = syncPrune;
    }

    /** Null for a step that pushes to the branch itself. */
    final @Nullable MergeOptions mergeOptions(boolean waits) {
        return MergeOptions.parse(pullRequest, merge, mergeTimeout, waits);
    }

    public boolean isPullRequest() {
        return pullRequest;
    }

    @DataBoundSetter
    public void setPullRequest(boolean pullRequest) {
        this.pullRequest = pullRequest;
    }

    public @Nullable String getMerge() {
        return merge;
    }

    @DataBoundSetter
    public void setMerge(@Nullable String merge) {
        this.merge = Util.fixEmptyAndTrim(merge);
    }

    public @Nullable String getMergeTimeout() {
        return mergeTimeout;
    }

    @DataBoundSetter
    public void setMergeTimeout(@Nullable String mergeTimeout) {
        this.mergeTimeout = Util.fixEmptyAndTrim(mergeTimeout);
    }

    @Override
    public @Nullable String getGitHostKind() {
        return gitHostKind;
    }

    @DataBoundSetter
    public void setGitHostKind(@Nullable String gitHostKind) {
        this.gitHostKind = Util.fixEmptyAndTrim(gitHostKind);
    }

    @Extension
    public static final class DescriptorImpl extends PromoteStepDescriptor {
        @Override
        public String getFunctionName() {
            return NAME;
        }

        @Override
        public String getDisplayName() {
            return "Promote through Git";
        }
    }
}
