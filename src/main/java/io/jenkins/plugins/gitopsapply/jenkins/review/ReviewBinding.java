package io.jenkins.plugins.gitopsapply.jenkins.review;

import hudson.EnvVars;
import hudson.Util;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.config.NamedServer;
import io.jenkins.plugins.gitopsapply.jenkins.promote.StepRepositories;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.ServerChoice;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.review.ReviewOperation;
import io.jenkins.plugins.gitopsapply.review.ReviewOptions;
import io.jenkins.plugins.gitopsapply.review.source.ReviewedRevision;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import jenkins.model.Jenkins;

/** Binds a review's arguments, the variables of its build, and credentials. */
record ReviewBinding(ReviewStep step, BuildContext build) {

    /** The build, kept on the controller if a credential must stay there. */
    BuildContext place() {
        return repositories(revision()).place(new ServerChoice(step).place(build));
    }

    /** The build must be as {@link #place} has given it. */
    ReviewOperation operation() {
        var server = new ServerChoice(step);
        if (step.isPreviewByCopy()) {
            server.named(build).ifPresent(NamedServer::checkMayWrite);
        }
        ReviewedRevision revision = revision();
        String root = Jenkins.get().getRootUrl();
        return new ReviewOperation(
                server.connect(build),
                repositories(revision).access(build),
                revision,
                new ReviewOptions(
                        step.getSelector(),
                        Util.fixNull(step.getIgnore()),
                        step.isPreviewByCopy(),
                        root == null ? null : root + build.run().getUrl()));
    }

    private StepRepositories repositories(ReviewedRevision revision) {
        return StepRepositories.of(step, build.run().getParent(), List.of(revision.url()));
    }

    /** A Pipeline can change its build's variables, but not those that a multibranch project gives the job. */
    private ReviewedRevision revision() {
        var variables = new EnvVars(build.environment());
        variables.putIfNotNull(ReviewedRevision.FORK_VARIABLE, variablesOfJob().get(ReviewedRevision.FORK_VARIABLE));
        return ReviewedRevision.of(step.getUrl(), step.getHead(), step.getBase(), step.getPullRequest(), variables);
    }

    private EnvVars variablesOfJob() {
        try {
            return build.run().getParent().getEnvironment(null, build.listener());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw Deadline.Aborted.keepingInterrupt();
        }
    }
}
