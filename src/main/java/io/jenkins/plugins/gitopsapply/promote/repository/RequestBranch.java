package io.jenkins.plugins.gitopsapply.promote.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.CommitContent;
import io.jenkins.plugins.gitopsapply.git.LoggedCommit;
import io.jenkins.plugins.gitopsapply.git.ProposalBranch;
import io.jenkins.plugins.gitopsapply.host.PullRequest;
import io.jenkins.plugins.gitopsapply.host.PullRequests;
import io.jenkins.plugins.gitopsapply.host.request.Proposal;
import io.jenkins.plugins.gitopsapply.host.request.RequestHosts;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The branch from which a promotion is proposed to a {@link ConfigBranch}. Its name follows from the targets and from what
 * is set in them, but not from the values. So a newer tag updates the open request, and another image gets its own.
 *
 * @param head as it was when the branch was found
 * @param open its request, if it has one
 */
@Restricted(NoExternalUse.class)
public record RequestBranch(
        ConfigBranch base, ProposalBranch branch, Optional<LoggedCommit> head, Optional<PullRequest> open) {
    private static final int LONGEST_NAME_PART = 40;

    /**
     * A branch that has someone else's commits and no open request is left alone, and the next number is taken.
     *
     * @param topics what is set in each target, without the values
     */
    public static RequestBranch find(
            ConfigBranch base,
            boolean reverts,
            List<Subject> targets,
            List<String> topics,
            RequestHosts hosts,
            RunContext context) {
        PullRequests host = hosts.of(base.address().url(), context.deadline());
        String name = name(base.address().branch(), reverts, targets, topics);
        return Stream.iterate(1, number -> number + 1)
                .map(number -> base.client().proposalBranch(number == 1 ? name : name + "-" + number))
                .map(branch -> {
                    Optional<LoggedCommit> head = branch.head();
                    return new RequestBranch(
                            base,
                            branch,
                            head,
                            head.flatMap(any -> context.retry()
                                    .call(() -> host.findOpen(
                                            branch.name(), base.address().branch()))));
                })
                .filter(found -> found.open.isPresent() || found.foreignHead().isEmpty())
                .findFirst()
                .orElseThrow();
    }

    private static String name(String base, boolean reverts, List<Subject> targets, List<String> topics) {
        String first = Collections.min(targets.stream().map(Subject::name).toList())
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "-");
        String key = base + "\n" + topics.stream().sorted().collect(joining("\n"));
        return "gitops-apply/" + (reverts ? "revert-" : "promote-")
                + first.substring(0, Math.min(first.length(), LONGEST_NAME_PART)) + "-"
                + Digest.sha256(key.getBytes(UTF_8)).substring(0, 8);
    }

    private Optional<LoggedCommit> foreignHead() {
        return head.filter(commit -> !branch.isOwn(commit));
    }

    /** Why it must not be replaced. */
    public Optional<Failure> refusal() {
        return foreignHead()
                .map(commit -> new Failure(branch.pushedTo(commit)
                        .explanation()
                        .withDetails(open.map(PullRequest::url).stream().toList())));
    }

    /**
     * Pushes the change on top of the base's head. An older build never replaces what a later one of its job has proposed.
     *
     * @param run see {@link Proposal#run}
     */
    public Proposal push(CommitContent content, @Nullable BuildIdentity build, String run, Secrets secrets) {
        base.checkMayPush();
        LoggedCommit pushed = branch.replace(base.head(), content, base.author(), open.isPresent(), earlier -> {
            PromotionMessage message = PromotionMessage.parse(earlier.message());
            if (message.targets().values().stream()
                    .anyMatch(
                            trailers -> new PastPromotion(earlier, message, trailers).isByBuildAfter(build, secrets))) {
                throw new Failure(
                        ErrorCode.SUPERSEDED,
                        "This promotion was superseded: the later build " + message.build()
                                + " has proposed its values on the branch " + branch.name() + ".",
                        "Nothing was pushed. Start a new build if this change is still wanted.");
            }
        });
        return new Proposal(
                base.address().url(),
                branch.name(),
                base.address().branch(),
                pushed.id(),
                content.message(),
                run,
                Optional.ofNullable(build).map(BuildIdentity::url).orElse(""));
    }

    /** For the end of a request's text, which some hosts make the message of a squashed commit. */
    public static String trailersNote(Proposal proposal) {
        String message = proposal.message().strip();
        return "\nIf you squash, keep these lines in the commit's message. A later revert reads them.\n\n~~~\n"
                + message.substring(message.lastIndexOf("\n\n")).strip() + "\n~~~\n";
    }
}
