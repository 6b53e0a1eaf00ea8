package io.jenkins.plugins.gitopsapply.host.request;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.host.PullRequest;
import io.jenkins.plugins.gitopsapply.host.PullRequests;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.report.Promotion;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunDriver;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A commit that has been pushed to a branch of its own, and is to be merged.
 *
 * @param message the commit's. Its first line is the request's title, and a squash keeps all of it.
 * @param run the same for every attempt of one run, and for no other run
 * @param buildUrl empty where it is not known
 */
@Restricted(NoExternalUse.class)
public record Proposal(
        String repository,
        String sourceBranch,
        String targetBranch,
        String commit,
        String message,
        String run,
        String buildUrl) {
    /** Markdown shows no definition of a link, whereas Bitbucket shows an HTML comment as text. */
    private static final String MARKER = "[//]: # (gitops-apply run %s)";

    private static final Pattern ANY_MARKER = Pattern.compile("(?m)^\\[//]: # \\(gitops-apply run (\\S+)\\)");

    /**
     * Opens the request of this branch, or takes over the open one. It is safe to repeat.
     *
     * @param description in Markdown
     */
    public OpenedRequest open(String description, MergeOptions options, RequestHosts hosts, RunContext context) {
        return open(description, "", options, hosts, context);
    }

    /** @param quotation ends the text, and is not masked again. It may have only what the commit's message has. */
    public OpenedRequest open(
            String description, String quotation, MergeOptions options, RequestHosts hosts, RunContext context) {
        try {
            return write(description, quotation, options, hosts, context);
        } catch (Deadline.Aborted | Deadline.TimedOut e) {
            if (options.waitsForMerge()) {
                Threads.runDespiteInterrupt(() -> closeUnanswered(hosts, context.within(RunDriver.CLEANUP_TIME)));
            }
            throw e;
        }
    }

    /** The host may have opened the request without saying so in time. */
    private void closeUnanswered(RequestHosts hosts, RunContext context) {
        try {
            hosts.of(repository, context.deadline())
                    .findOpen(sourceBranch, targetBranch)
                    .map(request -> new OpenedRequest(this, request.number(), request.url()))
                    .ifPresent(
                            request -> context.log().event(request.close(OpenedRequest.BUILD_ENDED, hosts, context)));
        } catch (Failure e) {
            context.log().warn("A pull request from " + sourceBranch + " may be open, and no build waits for it.");
        }
    }

    private OpenedRequest write(
            String description, String quotation, MergeOptions options, RequestHosts hosts, RunContext context) {
        PullRequests host = hosts.of(repository, context.deadline());
        String title = message.lines().findFirst().orElse("");
        String text = MARKER.replace("%s", run) + "\n\n" + context.log().shown(introduction(options) + description)
                + TextReport.printable(quotation);
        PullRequest request = context.retry().call(() -> host.create(sourceBranch, targetBranch, title, text));
        boolean created = runOf(request).equals(Optional.of(run));
        if (!created) {
            context.retry().run(() -> host.update(request.number(), title, text));
        }
        context.log()
                .event((created ? "Opened" : "Updated") + " pull request #" + request.number() + ". " + request.url());
        return new OpenedRequest(this, request.number(), request.url());
    }

    private String introduction(MergeOptions options) {
        String build = buildLink("This build").orElse("The build that opened this request");
        String limit = Durations.format(Duration.ofMillis(options.timeoutMillis()));
        return switch (options.mode()) {
            case WAIT ->
                build + " waits for the merge. It closes the request after " + limit + ", or if it is aborted.\n\n";
            case AUTO ->
                build + " merges it as soon as that is allowed. It closes the request after " + limit
                        + ", or if it is aborted.\n\n";
            case NO -> build + " does not wait for the merge, and does not check the deploy.\n\n";
        };
    }

    Optional<String> buildLink(String text) {
        return Promotion.link(buildUrl).map(url -> "[" + text + "](" + url + ")");
    }

    /** The run that has last written the request's text, unless a person has removed that line. */
    static Optional<String> runOf(PullRequest request) {
        return ANY_MARKER
                .matcher(request.description())
                .results()
                .map(found -> found.group(1))
                .findFirst();
    }
}
