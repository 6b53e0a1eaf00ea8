package io.jenkins.plugins.gitopsapply.jenkins.token;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.Extension;
import hudson.Util;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenClient;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenLifetime;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenRenewal;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.run.ResourceLocks;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jenkinsci.plugins.workflow.steps.StepExecution;
import org.jenkinsci.plugins.workflow.steps.SynchronousNonBlockingStepExecution;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** {@code argocdToken}: keeps a token in a credential, and replaces it when it is due. */
@Restricted(NoExternalUse.class)
public final class KeepTokenStep extends TokenStep {
    private static final long serialVersionUID = 1;

    private final String tokenCredentialsId;
    private final String expiresIn;
    private @Nullable String renewBefore;
    private @Nullable String renewAfter;
    private @Nullable String overlap;

    @DataBoundConstructor
    public KeepTokenStep(String tokenCredentialsId, String expiresIn) {
        this.tokenCredentialsId = tokenCredentialsId;
        this.expiresIn = expiresIn;
    }

    @Override
    public StepExecution start(StepContext context) {
        return new Execution(this, context);
    }

    /** Blocks until the credential holds a token that is not due, and describes it. */
    public Map<String, Object> keep(BuildContext build) {
        return keep(build, () -> false);
    }

    private Map<String, Object> keep(BuildContext build, BooleanSupplier aborted) {
        try (var work = TokenDispatcher.begin(place(build), timeout())) {
            // Two builds at once would each revoke the token that the other stored.
            return ResourceLocks.holding(
                    Set.of("the credential " + tokenCredentialsId),
                    build.run().getFullDisplayName(),
                    work.context(),
                    () -> renew(work, aborted));
        }
    }

    private Map<String, Object> renew(TokenDispatcher work, BooleanSupplier aborted) {
        var lifetime = new TokenLifetime(
                TokenLifetime.parse(argument("expiresIn"), expiresIn),
                TokenLifetime.parse(argument("renewBefore"), renewBefore),
                TokenLifetime.parse(argument("renewAfter"), renewAfter),
                TokenLifetime.parseOverlap(overlap));
        KeptCredential credential = KeptCredential.find(tokenCredentialsId, work.build());
        var renewal = new TokenRenewal(
                connectionToIssue(work.build()),
                owner(),
                lifetime,
                "jenkins-" + tokenCredentialsId,
                credential.value());
        TokenDispatcher.checkNotAborted(aborted);
        Token token = work.obtain(renewal::choose);
        if (renewal.replacedBy(token)) {
            token.deliver(
                    () -> {
                        TokenDispatcher.checkNotAborted(aborted);
                        credential.replace(token);
                    },
                    () -> withdraw(renewal, token, work.build()));
            work.context().log().print("Stored it in the credential \"" + tokenCredentialsId + "\".");
        }
        work.run(remote -> renewal.revokeOlder(token, remote));
        return renewal.describe(token);
    }

    private static void withdraw(TokenRenewal renewal, Token token, BuildContext build) {
        try (var work = TokenDispatcher.begin(build, TokenClient.REVOCATION)) {
            work.run(remote -> renewal.revoke(token, remote));
        }
    }

    public String getTokenCredentialsId() {
        return tokenCredentialsId;
    }

    public String getExpiresIn() {
        return expiresIn;
    }

    public @Nullable String getRenewBefore() {
        return renewBefore;
    }

    @DataBoundSetter
    public void setRenewBefore(@Nullable String renewBefore) {
        this.renewBefore = Util.fixEmptyAndTrim(renewBefore);
    }

    public @Nullable String getRenewAfter() {
        return renewAfter;
    }

    @DataBoundSetter
    public void setRenewAfter(@Nullable String renewAfter) {
        this.renewAfter = Util.fixEmptyAndTrim(renewAfter);
    }

    public @Nullable String getOverlap() {
        return overlap;
    }

    @DataBoundSetter
    public void setOverlap(@Nullable String overlap) {
        this.overlap = Util.fixEmptyAndTrim(overlap);
    }

    private static final class Execution extends SynchronousNonBlockingStepExecution<Map<String, Object>> {
        private static final long serialVersionUID = 1;

        private final KeepTokenStep step;

        private transient volatile boolean stopped;

        Execution(KeepTokenStep step, StepContext context) {
            super(context);
            this.step = step;
        }

        @Override
        protected Map<String, Object> run() throws IOException, InterruptedException {
            BuildContext build = BuildContext.of(getContext());
            try {
                return step.keep(build, () -> stopped);
            } catch (Failure e) {
                throw build.failed(e);
            }
        }

        @Override
        public void stop(Throwable cause) throws Exception {
            stopped = true;
            super.stop(cause);
        }
    }

    @Extension
    public static final class DescriptorImpl extends TokenStepDescriptor {
        @Override
        public String getFunctionName() {
            return "argocdToken";
        }

        @Override
        public String getDisplayName() {
            return "Renew an Argo CD token that is stored in a credential";
        }
    }
}
