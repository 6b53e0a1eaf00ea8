package io.jenkins.plugins.gitopsapply.jenkins.token;

import hudson.AbortException;
import hudson.Extension;
import hudson.Util;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.token.Lifetime;
import io.jenkins.plugins.gitopsapply.argocd.token.Renewal;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.jenkins.Build;
import io.jenkins.plugins.gitopsapply.jenkins.Turns;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ArgoCdStep;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jenkinsci.plugins.workflow.steps.StepExecution;
import org.jenkinsci.plugins.workflow.steps.SynchronousNonBlockingStepExecution;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** {@code argocdToken}: keeps a token in a credential, and replaces it when it is due. */
public final class KeepTokenStep extends TokenStep {
    private static final long serialVersionUID = 1;

    private final String tokenCredentialsId;
    private final String expiresIn;
    private @Nullable String renewBefore;
    private @Nullable String renewAfter;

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
    public Map<String, Object> keep(Build build) {
        try (var work = TokenWork.begin(build, limit())) {
            // Two builds at once would each revoke the token that the other stored.
            return Turns.holding(
                    Set.of("the credential " + tokenCredentialsId),
                    build.run().getFullDisplayName(),
                    work.context(),
                    () -> keep(work));
        }
    }

    private Map<String, Object> keep(TokenWork work) {
        var lifetime = new Lifetime(
                Lifetime.parse("expiresIn", expiresIn),
                Lifetime.parse("renewBefore", renewBefore),
                Lifetime.parse("renewAfter", renewAfter));
        KeptCredential credential = KeptCredential.find(tokenCredentialsId, work.build());
        var renewal = new Renewal(
                connection(work.build()), holder(), lifetime, "jenkins-" + tokenCredentialsId, credential.value());
        Token token = work.obtain(renewal::choose);
        if (renewal.replacedBy(token)) {
            try {
                credential.replace(token);
            } catch (Failure e) {
                work.run(remote -> renewal.withdraw(token, remote));
                throw e;
            }
            work.context().log().print("Stored it in the credential \"" + tokenCredentialsId + "\".");
        }
        work.run(remote -> renewal.retireOthers(token, remote));
        return renewal.describe(token);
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

    private static final class Execution extends SynchronousNonBlockingStepExecution<Map<String, Object>> {
        private static final long serialVersionUID = 1;

        private final KeepTokenStep step;

        Execution(KeepTokenStep step, StepContext context) {
            super(context);
            this.step = step;
        }

        @Override
        protected Map<String, Object> run() throws IOException, InterruptedException {
            try {
                return step.keep(Build.of(getContext()));
            } catch (Failure e) {
                throw new AbortException(e.getMessage());
            }
        }
    }

    @Extension
    public static final class DescriptorImpl extends ArgoCdStep.ArgoCdStepDescriptor {
        @Override
        public String getFunctionName() {
            return "argocdToken";
        }

        @Override
        public String getDisplayName() {
            return "Keep an Argo CD token renewed in a credential";
        }
    }
}
