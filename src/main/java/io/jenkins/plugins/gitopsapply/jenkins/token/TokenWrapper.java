package io.jenkins.plugins.gitopsapply.jenkins.token;

import hudson.AbortException;
import hudson.Extension;
import hudson.Launcher;
import hudson.model.AbstractBuild;
import hudson.model.AbstractProject;
import hudson.model.BuildListener;
import hudson.model.Environment;
import hudson.model.Run;
import hudson.tasks.BuildWrapper;
import hudson.tasks.BuildWrapperDescriptor;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.FormLabels;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Set;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;

/** {@code withArgocdToken} for a whole freestyle build. A SimpleBuildWrapper would let a Pipeline store the token. */
@SuppressWarnings("rawtypes") // As Jenkins declares these methods.
@Restricted(NoExternalUse.class)
public final class TokenWrapper extends BuildWrapper {
    private final WithTokenStep token;

    @DataBoundConstructor
    public TokenWrapper(WithTokenStep token) {
        this.token = token;
    }

    public WithTokenStep getToken() {
        return token;
    }

    @Override
    public Environment setUp(AbstractBuild run, Launcher launcher, BuildListener listener)
            throws IOException, InterruptedException {
        ArgumentNames labels = FormLabels.of(WithTokenStep.class);
        BuildContext build = BuildContext.of(run, listener, labels);
        Lease lease = Lease.of(token, run);
        // Without its record on disk, a build that dies with Jenkins is not found again to have its token revoked.
        run.save();
        String secret;
        try {
            secret = lease.issue(build, () -> false).secret();
        } catch (Failure e) {
            throw build.failedUnlessAborted(e);
        }
        return new Environment() {
            @Override
            public void buildEnvVars(Map<String, String> environment) {
                environment.put(token.getVariable(), secret);
            }

            @Override
            public boolean tearDown(AbstractBuild ended, BuildListener console) throws AbortException {
                try {
                    Threads.runDespiteInterrupt(
                            () -> lease.revoke(listener, labels, () -> BuildContext.of(run, listener, labels)));
                    return true;
                } catch (Failure e) {
                    throw build.failed(e);
                }
            }
        };
    }

    @Override
    public OutputStream decorateLogger(AbstractBuild run, OutputStream logger) {
        return new TokenMask().decorateLogger((Run) run, logger);
    }

    @Override
    public void makeSensitiveBuildVariables(AbstractBuild run, Set<String> names) {
        names.add(token.getVariable());
    }

    @Extension
    @Symbol("argocdTokenForBuild")
    public static final class DescriptorImpl extends BuildWrapperDescriptor {
        @Override
        public String getDisplayName() {
            return "Use a short-lived Argo CD token";
        }

        @Override
        public boolean isApplicable(AbstractProject<?, ?> project) {
            return true;
        }
    }
}
