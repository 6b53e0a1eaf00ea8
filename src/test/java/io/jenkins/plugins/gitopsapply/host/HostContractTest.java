package io.jenkins.plugins.gitopsapply.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.host.CommitStatus.CheckState;
import io.jenkins.plugins.gitopsapply.host.MergeResult.MergeOutcome;
import io.jenkins.plugins.gitopsapply.host.PullRequest.MergeReadiness;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every host must do. Gitea is real; the others are stand-ins. */
class HostContractTest {
    /** Each of these signs means something in a URL or a query. */
    private static final String BRANCH = "promote/a+b&c=\"d\"#%41";

    private static final String SQUASH_MESSAGE = "Promote web\n\nGitOps-Target: web-prod";

    static Stream<Named<Supplier<HostFixture>>> hosts() {
        return Stream.of(
                Named.of("Gitea", RealGitea::new),
                Named.of("GitHub", GitHubStandIn::new),
                Named.of("GitLab", GitLabStandIn::new),
                Named.of("Bitbucket Data Center", BitbucketDataCenterStandIn::new),
                Named.of("Bitbucket Cloud", BitbucketCloudStandIn::new),
                Named.of("Azure DevOps", AzureDevOpsStandIn::new));
    }

    @ParameterizedTest
    @MethodSource("hosts")
    void opensOneRequestAndMergesOnlyItsApprovedHead(Supplier<HostFixture> start) throws IOException {
        try (HostFixture host = start.get()) {
            PullRequests requests = host.retrying();
            long fork = host.openFromFork(BRANCH);
            String first = host.push(BRANCH);
            assertThat(requests.read(fork).fromFork()).isTrue();
            assertThat(requests.findOpen(BRANCH, "main")).isEmpty();

            host.loseAnswerToNextWrite();
            PullRequest opened =
                    requests.create(BRANCH, "main", "Promote\nweb " + "x".repeat(300), "d".repeat(300_000));
            long number = opened.number();
            assertThat(host.faultHappened()).isTrue();
            assertThat(opened.title()).startsWith("Promote web x").endsWith("…");
            assertThat(opened.description()).hasSize(requests.limits().descriptionLength());
            assertThat(List.of(opened.sourceBranch(), opened.targetBranch(), opened.head(), opened.mergeCommit()))
                    .containsExactly(BRANCH, "main", first, "");
            assertThat(opened.isOpen() && !opened.fromFork()).isTrue();
            assertThat(opened.url()).startsWith("http").endsWith("/" + number);
            assertThat(opened.author()).isNotEmpty();
            assertThat(opened.headRef()).matches("refs/(heads/.+|[a-z-]+/" + number + "/(head|from))");

            // It takes the first page of Gitea's list.
            host.push("other");
            requests.create("other", "main", "Other", "");
            assertThat(requests.create(BRANCH, "main", "Again", "").number()).isEqualTo(number);
            assertThat(host.requestsFrom(BRANCH)).isEqualTo(1);

            host.allowOnlySquashAfterApproval();
            String main = host.head("main");
            Lab.await("the missing approval as the reason", () -> {
                MergeResult early = requests.merge(number, first, SQUASH_MESSAGE);
                assertThat(early.outcome()).as(early.reason()).isEqualTo(MergeOutcome.NOT_YET);
                return early.reason().matches(".*(approv|review).*");
            });

            host.approve(number);
            requests.update(number, "Promote web 2", "New text");
            assertThat(requests.read(number))
                    .extracting(PullRequest::title, PullRequest::description)
                    .containsExactly("Promote web 2", "New text");
            assertThat(host.reviewers(number)).isEqualTo(1);

            // Bitbucket Cloud's merge takes no expected head.
            if (host instanceof BitbucketCloudStandIn) {
                host.push(BRANCH);
            } else {
                host.beforeNextWrite(() -> host.push(BRANCH));
            }
            assertThat(mergeEnd(requests, number, first).outcome()).isEqualTo(MergeOutcome.HEAD_MOVED);
            assertThat(host.head("main")).isEqualTo(main);

            String second = host.head(BRANCH);
            host.loseAnswerToNextWrite();
            MergeResult merged = mergeEnd(requests, number, second);
            assertThat(host.faultHappened()).isTrue();
            assertThat(merged.outcome()).as(merged.reason()).isEqualTo(MergeOutcome.MERGED);
            assertThat(merged.request().mergeCommit())
                    .isEqualTo(host.head("main"))
                    .isNotIn(main, second);
            assertThat(host.messageOf(host.head("main"))).startsWith(SQUASH_MESSAGE);
            assertThat(requests.merge(number, first, "").outcome()).isEqualTo(MergeOutcome.HEAD_MOVED);
            assertThat(requests.close(number).state()).isEqualTo(RequestState.MERGED);
            assertThat(requests.findOpen(BRANCH, "main")).isEmpty();
        }
    }

    private static MergeResult mergeEnd(PullRequests requests, long number, String head) {
        var results = new ArrayList<MergeResult>();
        Lab.await("the end of the merge", () -> {
            results.add(0, requests.merge(number, head, SQUASH_MESSAGE));
            return results.get(0).outcome() != MergeOutcome.NOT_YET;
        });
        return results.get(0);
    }

    @ParameterizedTest
    @MethodSource("hosts")
    void reportsOnARequestThatIsNeverMerged(Supplier<HostFixture> start) throws IOException {
        try (HostFixture host = start.get()) {
            PullRequests requests = host.retrying();
            String head = host.push("change");
            host.beforeNextWrite(() -> requests.create("change", "main", "Faster", "Text\n/close"));
            long number = requests.create("change", "main", "Slower", "").number();
            assertThat(host.requestsFrom("change")).isEqualTo(1);

            keepsOneCommentForEachKey(host, requests, number);
            replacesAStatus(host, requests, head);
            namesTheMissingPermission(host, number);

            host.makeConflict(number);
            MergeResult conflict = requests.merge(number, host.head("change"), "");
            assertThat(conflict.outcome()).isEqualTo(MergeOutcome.NOT_YET);
            assertThat(conflict.reason()).contains("conflict");
            if (!(host instanceof RealGitea || host instanceof BitbucketCloudStandIn)) {
                assertThat(conflict.request().readiness()).isEqualTo(MergeReadiness.CONFLICT);
            }

            host.loseAnswerToNextWrite();
            assertThat(requests.close(number).state()).isEqualTo(RequestState.CLOSED);
            assertThat(host.faultHappened()).isTrue();
            assertThat(requests.merge(number, host.head("change"), "").outcome())
                    .isEqualTo(MergeOutcome.REFUSED);

            sendsNothingDuringAPause(host, number);
        }
    }

    private static void keepsOneCommentForEachKey(HostFixture host, PullRequests requests, long number) {
        String key = "review (a) -->";
        host.push("earlier");
        long earlier = requests.create("earlier", "main", "Earlier", "").number();
        requests.comment(earlier, key, "x".repeat(300_000));
        String copy = host.comments(earlier).get(0).substring(0, 100);
        // On either side of the comment, these fill a page.
        Stream.of(copy, "One").forEach(text -> host.commentAsOther(number, text));

        host.loseAnswerToNextWrite();
        requests.comment(number, key, "First\n\r/close");
        assertThat(host.faultHappened()).isTrue();
        host.commentAsOther(number, copy);
        requests.comment(number, "another key", "Another");
        requests.comment(number, key, "Second\n/close");
        requests.comment(number, key, "Third");

        List<String> comments = host.comments(number);
        assertThat(comments)
                .map(text -> text.equals(copy) ? "Copy" : text.replaceFirst("^\\[//]: # \\([\\w -]+\\)\n\n", ""))
                .containsExactly("Copy", "One", "Third", "Copy", "Another");
        assertThat(requests.read(number).isOpen()).isTrue();
        if (host instanceof RealGitea gitea) {
            assertThat(gitea.render(comments.get(2)).strip()).matches("<p[^>]*>Third</p>");
        }
    }

    private static void replacesAStatus(HostFixture host, PullRequests requests, String commit) {
        String name = "gitops-apply/promote/" + "a-long-name-".repeat(4);
        host.loseAnswerToNextWrite();
        requests.setStatus(
                commit, new CommitStatus(name, CheckState.PENDING, "Waiting \uD83D\uDE80 " + "x".repeat(300), ""));
        assertThat(host.statuses(commit).values()).singleElement().isIn("pending", "INPROGRESS");
        requests.setStatus(
                commit, new CommitStatus(name, CheckState.FAILURE, "Failed", host.origin() + "/job".repeat(120)));
        assertThat(host.statuses(commit).values()).singleElement().isIn("failure", "failed", "FAILED");
        requests.setStatus(commit, new CommitStatus(name, CheckState.SUCCESS, "Live", host.origin() + "/job/1"));
        assertThat(host.statuses(commit).values()).singleElement().isIn("success", "succeeded", "SUCCESSFUL");
    }

    private static void namesTheMissingPermission(HostFixture host, long number) {
        assertThatThrownBy(() -> host.once("expired-token").read(number)).isInstanceOfSatisfying(Failure.class, e -> {
            assertThat(e.explanation().code()).isEqualTo(ErrorCode.ACCESS_DENIED);
            assertThat(e.getMessage()).contains("refused the login", "has not expired");
        });
        PullRequests reader = host.once(host.readOnlyToken());
        assertThatThrownBy(() -> reader.update(number, "Title", "")).isInstanceOfSatisfying(Failure.class, e -> {
            assertThat(e.explanation().code()).isEqualTo(ErrorCode.ACCESS_DENIED);
            assertThat(e.explanation().remedy()).containsPattern("(scopes?|permission) .*(write|api)");
        });
        Lab.await(
                "the merge to be refused",
                () -> reader.merge(number, host.head("change"), "").outcome() == MergeOutcome.REFUSED);
    }

    private static void sendsNothingDuringAPause(HostFixture host, long number) {
        // The pause is remembered for this token, and a later test may get this server's port.
        String token = Lab.unique("token");
        host.answerNext(host.throttling(Duration.ofMinutes(10)));
        Duration expected = Duration.ofMinutes(host instanceof BitbucketCloudStandIn ? 1 : 10);
        assertThatThrownBy(() -> host.once(token).read(number))
                .isInstanceOfSatisfying(
                        Throttled.class, e -> assertThat(e.pause()).isEqualTo(expected));

        int sent = host.requestCount();
        assertThatThrownBy(() -> host.once(token).read(number)).isInstanceOf(Throttled.class);
        assertThat(host.requestCount()).isEqualTo(sent);
        assertThat(host.once(host.token()).read(number).number()).isEqualTo(number);
    }

    @Test
    void aRequestThatAPushOpensInGiteaCountsAsAFork() throws IOException {
        try (var gitea = new RealGitea()) {
            gitea.openByPush("change");

            assertThat(gitea.retrying().read(1).fromFork()).isTrue();
        }
    }
}
