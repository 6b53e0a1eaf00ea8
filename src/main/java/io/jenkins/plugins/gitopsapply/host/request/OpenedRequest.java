package io.jenkins.plugins.gitopsapply.host.request;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.host.CommitStatus;
import io.jenkins.plugins.gitopsapply.host.PullRequest;
import io.jenkins.plugins.gitopsapply.host.PullRequests;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.PullRequestLink;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A run's pull request, as a wait stores it. */
@Restricted(NoExternalUse.class)
public record OpenedRequest(Proposal proposal, long number, String url) {
    static final String BUILD_ENDED =
            "The build that waited for it was aborted, timed out or failed. Run it again to open a new one.";

    private static final String COMMENT_KEY = "outcome";

    public Subject subject() {
        return PullRequestLink.subject(number);
    }

    PullRequests host(RequestHosts hosts, RunContext context) {
        return hosts.of(proposal.repository(), context.deadline());
    }

    /** Why the request is no longer this run's to merge or close, as the end of a sentence. */
    Optional<String> takenOver(PullRequest now) {
        if (Proposal.runOf(now).filter(run -> !run.equals(proposal.run())).isPresent()) {
            return Optional.of("a newer build has updated it");
        }
        return Optional.of("someone has changed its target branch to " + now.targetBranch())
                .filter(text -> !now.targetBranch().equals(proposal.targetBranch()));
    }

    /**
     * Closes it, so that it is not merged while nobody watches the deploy. It throws nothing.
     *
     * @param why a sentence for the request's readers
     * @return what became of it, as a sentence
     */
    String close(String why, RequestHosts hosts, RunContext context) {
        PullRequest after;
        try {
            PullRequests host = host(hosts, context);
            Optional<String> takenOver = takenOver(context.retry().call(() -> host.read(number)));
            if (takenOver.isPresent()) {
                return subject() + " was left as it is: " + takenOver.get() + ". " + url;
            }
            after = context.retry().call(() -> host.close(number));
        } catch (Failure e) {
            return subject() + " may still be open, and no build waits for it. "
                    + e.explanation().cause() + " Close it: " + url;
        }
        if (!after.isMerged() && !after.isOpen()) {
            comment("**This request was closed.** " + why, List.of(), hosts, context);
            return subject() + " was closed. " + url;
        }
        return subject() + (after.isMerged() ? " is merged" : " is still open") + ", and no build checks its deploy. "
                + url;
    }

    /** Posts the one comment that tells how the run has ended, or edits it. A failure to do so is only a warning. */
    void comment(String markdown, List<String> details, RequestHosts hosts, RunContext context) {
        // In an indented block, no text can become markup, a link or a mention.
        String block = details.isEmpty()
                ? ""
                : context.log().shown(String.join("\n", details)).indent(4) + "\n";
        String text =
                markdown + "\n\n" + block + proposal.buildLink("See the build.").orElse("");
        tell(
                "comment",
                host -> host.comment(number, COMMENT_KEY, context.secrets().mask(text)),
                hosts,
                context);
    }

    void setStatus(String commit, CommitStatus status, RequestHosts hosts, RunContext context) {
        tell("commit status", host -> host.setStatus(commit, status), hosts, context);
    }

    private void tell(String what, Consumer<PullRequests> write, RequestHosts hosts, RunContext context) {
        try {
            context.retry().run(() -> write.accept(host(hosts, context)));
        } catch (Failure e) {
            context.log()
                    .warn("The " + what + " for pull request #" + number + " could not be posted. "
                            + e.explanation().line());
        }
    }
}
