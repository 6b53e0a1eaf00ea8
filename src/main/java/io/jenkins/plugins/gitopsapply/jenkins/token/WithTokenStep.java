package io.jenkins.plugins.gitopsapply.jenkins.token;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;

import hudson.Extension;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenLifetime;
import java.io.IOException;
import java.time.Duration;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jenkinsci.plugins.workflow.steps.StepExecution;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** {@code withArgocdToken}: gives a block a short-lived token. */
@Restricted(NoExternalUse.class)
public final class WithTokenStep extends TokenStep {
    private static final long serialVersionUID = 1;

    private String expiresIn = TokenLifetime.SHORT;
    private String variable = "ARGOCD_AUTH_TOKEN";

    @DataBoundConstructor
    public WithTokenStep() {}

    Duration lifetime() {
        Duration lifetime = TokenLifetime.parse(argument("expiresIn"), expiresIn);
        if (lifetime == null) {
            throw Failure.invalid(
                    argument("expiresIn") + " cannot be never: the token must expire, in case it cannot be revoked.",
                    "Set it to a duration, such as 1h.");
        }
        return lifetime;
    }

    @Override
    public StepExecution start(StepContext context) throws IOException, InterruptedException {
        return new TokenBlock(Lease.of(this, requireNonNull(context.get(Run.class))), context);
    }

    public String getExpiresIn() {
        return expiresIn;
    }

    @DataBoundSetter
    public void setExpiresIn(String expiresIn) {
        this.expiresIn = expiresIn;
    }

    public String getVariable() {
        return variable;
    }

    @DataBoundSetter
    public void setVariable(String variable) {
        this.variable = variable;
    }

    @Extension
    public static final class DescriptorImpl extends TokenStepDescriptor {
        @Override
        public String getFunctionName() {
            return "withArgocdToken";
        }

        @Override
        public String getDisplayName() {
            return "Run a block with a short-lived Argo CD token";
        }

        @Override
        public boolean takesImplicitBlockArgument() {
            return true;
        }
    }
}
