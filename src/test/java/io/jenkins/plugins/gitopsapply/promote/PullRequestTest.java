package io.jenkins.plugins.gitopsapply.promote;

import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.WEB;
import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.overlay;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SteppedRun;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import io.jenkins.plugins.gitopsapply.report.MarkdownReport;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.PullRequestLink;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunDriver;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunPhase;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Against a Gitea whose branch takes no push. */
class PullRequestTest {
    private static final String FILE = "prod/kustomization.yaml";

    @AutoClose
    private final RunLog log = new RunLog(line -> {});

    private static PromotionRun toProd(ConfigRepository repository, String tag) {
        return PromotionRun.toFolder(repository, "prod").tag(tag);
    }

    private SteppedRun stepped(PromotionRun run) {
        return new SteppedRun(run.operation(), run.options(RunAction.APPLY), log);
    }

    private static PullRequestLink link(Report report) {
        return requireNonNull(report.promotions().get(0).pullRequest());
    }

    private static Explanation end(SteppedRun run, RunState from) {
        RunState state = from;
        while (!state.finished()) {
            state = run.advance(state, Duration.ofMinutes(3));
        }
        return requireNonNull(state.report().error());
    }

    @Test
    void aNewerTagUpdatesTheRequestAndOnlyItsOwnBuildClosesIt() {
        var repository = new ConfigRepository();
        var requests = ProtectedBranch.of(repository);
        assertThat(toProd(repository, "2").apply().failure()).contains("is protected", "`pullRequest`");
        assertThat(toProd(repository, "2").byPullRequest("wait").plan().console())
                .contains("a person must merge");
        assertThat(requests.states()).isEmpty();

        SteppedRun older = stepped(toProd(repository, "2").byPullRequest("wait").inBuild(1));
        RunState waiting = older.start();
        RunResult proposal =
                toProd(repository, "2").byPullRequest("no").inBuild(2).apply();
        Report same = proposal.succeeded();
        assertThat(proposal.console()).contains("Proposed to update File").doesNotContain("Updated File");
        assertThat(TextReport.result(same)).contains("Result: 1 proposed.");
        assertThat(MarkdownReport.of(same))
                .contains(FILE + "\" (proposed)", "(not merged)")
                .doesNotContain("updated");
        assertThat(Json.text(Json.tree(same), "/changes/0/status")).isEqualTo("done");
        assertThat(link(same)).as("a rerun makes no commit").isEqualTo(link(waiting.report()));
        assertThat(same.promotions().get(0).commit()).isNull();

        Report newer =
                toProd(repository, "3").byPullRequest("no").inBuild(4).apply().succeeded();
        assertThat(Json.text(requests.read(1), "/body")).contains("+    newTag: \"3\"", "/deploy/4/");
        assertThat(Json.text(requests.read(1), "/title")).isEqualTo("Promote " + WEB + ":3 to prod");
        assertThat(link(newer).url()).isEqualTo(Json.text(requests.read(1), "/html_url"));
        assertThat(end(older, waiting).code()).isEqualTo(ErrorCode.SUPERSEDED);
        assertThat(end(
                                older,
                                new RunDriver(
                                                new Runner.Local(older.operation()),
                                                RunContext.starting(older.options(), log))
                                        .fail(waiting, new Deadline.Aborted()))
                        .text())
                .contains("left as it is");
        assertThat(toProd(repository, "9")
                        .byPullRequest("no")
                        .inBuild(3)
                        .apply()
                        .failure())
                .contains("the later build shop/deploy #4");
        assertThat(toProd(repository, "3")
                        .byPullRequest("no")
                        .inBuild(3)
                        .apply()
                        .failure())
                .as("with equal values too")
                .contains("the later build shop/deploy #4");
        assertThat(toProd(repository, "1")
                        .byPullRequest("wait")
                        .inBuild(5)
                        .apply()
                        .failure())
                .contains("has these values already", "/pulls/1 is open");
        assertThat(requests.states()).containsExactly("open");
        assertThat(toProd(repository, "3")
                        .byPullRequest("wait")
                        .mergedWithin("1ms")
                        .apply()
                        .failure())
                .contains("Timed out", "`mergeTimeout`", "was closed");
        assertThat(requests.comments(1)).singleElement().asString().contains("This request was closed");

        RunResult aborted = toProd(repository, "3")
                .byPullRequest("wait")
                .when("is waiting to be merged", Thread.currentThread()::interrupt)
                .apply();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(aborted.report().outcome()).isEqualTo(Outcome.ABORTED);
        assertThat(aborted.report().result()).isEqualTo("1 proposed");

        assertThat(toProd(repository, "3")
                        .byPullRequest("wait")
                        .when("Opened", () -> requests.close(3))
                        .apply()
                        .failure())
                .contains("was closed without a merge");
        assertThat(requests.states()).containsExactly("closed", "closed", "closed");
        assertThat(repository.file(FILE)).isEqualTo(overlay("1"));
    }

    @Test
    void aPersonsCommitIsNeitherReplacedNorMergedAutomatically() {
        var repository = new ConfigRepository();
        var requests = ProtectedBranch.of(repository);
        SteppedRun auto = stepped(toProd(repository, "2").byPullRequest("auto"));
        RunState waiting = auto.start();
        String branch = Json.text(requests.read(1), "/head/ref");
        String theirs = requests.pushTo(1, FILE, overlay("7"));

        waiting = auto.advance(waiting, Duration.ofMinutes(3));
        assertThat(waiting.report().waits().get(0).summary()).contains("merges only its own commit");
        assertThat(toProd(repository, "3").byPullRequest("no").apply().failure())
                .contains("someone else has pushed", "/pulls/1");

        requests.merge(1, "squash");
        assertThat(end(auto, waiting).text()).contains("with other values than this run's");

        toProd(repository, "3").byPullRequest("auto").apply().succeeded();
        assertThat(repository.gitea().git("rev-parse", branch)).isEqualTo(theirs);
        assertThat(repository.file(FILE)).isEqualTo(overlay("3"));
    }

    @Test
    void autoWaitsForTheApprovalAndItsSquashCanBeReverted() {
        var repository = new ConfigRepository();
        var requests = ProtectedBranch.of(repository);
        repository.gitea().api("PATCH", "", "{has_pull_requests: true, default_merge_style: squash}");
        requests.requireApprovals(1);

        toProd(repository, "2")
                .byPullRequest("auto")
                .when("approvals", () -> {
                    assertThat(requests.states()).containsExactly("open");
                    requests.requireApprovals(0);
                })
                .apply()
                .succeeded();
        assertThat(repository.log()).containsExactly("Change", "Promote " + WEB + ":2 to prod");

        PromotionRun.toFolder(repository, "prod")
                .reverting()
                .byPullRequest("auto")
                .apply()
                .succeeded();
        assertThat(repository.file(FILE)).isEqualTo(overlay("1"));
    }

    @Test
    void autoGivesUpWhenSomeoneElseHasSetTheValueButNotForADraft() {
        var repository = new ConfigRepository();
        var requests = ProtectedBranch.of(repository);
        SteppedRun auto = stepped(toProd(repository, "2").byPullRequest("auto"));
        RunState waiting = auto.start();

        // To Gitea's API, a draft looks like a conflict or a running check.
        repository.gitea().api("PATCH", "pulls/1", "{title: 'WIP: Promote'}");
        requests.commitToMain(Map.of(FILE, "# Production\n" + overlay("1")));
        waiting = auto.advance(waiting, Duration.ofMinutes(3));
        assertThat(waiting.finished()).isFalse();

        requests.commitToMain(Map.of(FILE, overlay("7")));
        RunState ended = auto.advance(waiting, Duration.ofMinutes(3));
        assertThat(ended.finished()).isTrue();
        assertThat(end(auto, ended).text()).contains("It has a conflict with main", "was closed");
        assertThat(requests.states()).containsExactly("closed");
    }

    @Test
    void followsAMergeASquashAndARebaseUntilTheyAreLive() {
        var repository = new ConfigRepository();
        DeployedApplication prod = repository.deploy("prod", false);
        var requests = ProtectedBranch.of(repository);
        int number = 0;
        for (String method : List.of("merge", "squash", "rebase")) {
            int request = ++number;
            Report report = PromotionRun.to(prod)
                    .tag(method)
                    .byPullRequest("wait")
                    .when("Opened", () -> {
                        requests.commitToMain(Map.of("README.md", method));
                        requests.merge(request, method);
                    })
                    .apply()
                    .succeeded();

            assertThat(prod.image()).isEqualTo(WEB + ":" + method);
            assertThat(report.promotions().get(0).commit())
                    .isEqualTo(repository.head())
                    .isNotEqualTo(link(report).head());
            assertThat(report.promotions().get(0).commitUrl()).endsWith("/commit/" + repository.head());
            assertThat(link(report).merged()).isTrue();
            assertThat(MarkdownReport.of(report))
                    .contains("(" + link(report).url() + ")", "1 updated")
                    .doesNotContain("proposed", "not merged");
            assertThat(requests.comments(request)).singleElement().asString().contains("The change is live", "Healthy");
            assertThat(requests.statuses(repository.head())).containsExactly("success");
        }

        PromotionRun approved = PromotionRun.to(prod).tag("4").byPullRequest("wait");
        String failure = approved.expecting(approved.plan().succeeded())
                .when("Opened", () -> {
                    requests.commitToMain(Map.of("base/web.yaml", ConfigRepository.cronJob("other", WEB + ":0")));
                    requests.merge(4, "merge");
                })
                .apply()
                .failure();
        assertThat(failure).contains("Someone changed base/web.yaml after the plan was made");
        assertThat(requests.comments(4)).singleElement().asString().contains("merged, but was not synced");
        assertThat(requests.statuses(repository.head())).containsExactly("failure");
        assertThat(prod.image()).isEqualTo(WEB + ":rebase");
    }

    @Test
    void aFailureIsReportedAndRevertedByAnotherRequestToTheValuesBeforeTheMerge() {
        var repository = new ConfigRepository();
        DeployedApplication prod = repository.deploy("prod", true);
        var requests = ProtectedBranch.of(repository);
        var failed = new ArrayList<String>();

        RunResult result = PromotionRun.to(prod)
                .tag("2")
                .byPullRequest("wait")
                .revertingOnFailure()
                .checked(Checks.FAILED)
                .when("Opened pull request #1", () -> {
                    requests.pushTo(1, FILE, overlay("hotfix"));
                    requests.commitToMain(Map.of(FILE, overlay("hotfix")));
                    requests.updateFromMain(1);
                    requests.pushTo(1, FILE, overlay("2"));
                    requests.merge(1, "squash");
                    failed.add(repository.head());
                })
                .when("\"#2\" is waiting to be merged", () -> {
                    assertThat(requests.statuses(failed.get(0))).containsExactly("failure");
                    assertThat(requests.comments(1)).singleElement().asString().contains("Block \"checks\" failed");
                    requests.merge(2, "rebase");
                })
                .apply();

        assertThat(result.failure())
                .contains("Block \"checks\" failed", "/pulls/2", "It was reverted in Git", "and Healthy");
        assertThat(result.console()).containsOnlyOnce("Block \"checks\" failed");
        assertThat(prod.image()).isEqualTo(WEB + ":hotfix");
        assertThat(requests.statuses(failed.get(0))).containsExactly("failure");
        assertThat(requests.comments(1))
                .singleElement()
                .asString()
                .contains("The deploy has failed", "\n    Block \"checks\" failed", "After the revert");
        assertThat(requests.comments(2)).singleElement().asString().contains("The change is live");
    }

    @Test
    void aRerunAndARevertGoByTheMergeAndNotByTheProposedCommit() {
        var repository = new ConfigRepository();
        var requests = ProtectedBranch.of(repository);
        toProd(repository, "2").byPullRequest("no").apply().succeeded();
        PromotionRun.toFolder(repository, "prod")
                .set("/base/web.yaml:spec.schedule", "@daily")
                .byPullRequest("auto")
                .apply()
                .succeeded();
        requests.merge(1, "merge");
        String merge = repository.head();
        requests.commitToMain(Map.of("README.md", "Later"));

        Report rerun = toProd(repository, "2").byPullRequest("wait").apply().succeeded();
        assertThat(rerun.promotions().get(0).commit())
                .as("the commit that it would sync")
                .isEqualTo(merge);
        assertThat(requests.states()).containsExactly("merged", "merged");

        Report revert =
                PromotionRun.toFolder(repository, "prod").reverting().plan().succeeded();
        assertThat(revert.effective()).map(Change::name).containsExactly(FILE);
    }

    @Test
    void pausesForTheRateLimitAndOutlastsAMaintenancePage() throws IOException {
        var repository = new ConfigRepository();
        ProtectedBranch.of(repository);
        PromotionRun run = toProd(repository, "2").byPullRequest("wait");
        RunState waiting = stepped(run).start();
        GitLogin usual = PromotionRun.login(repository.url());
        try (var api = new FaultyRelay()) {
            var host = new HostSettings(GitHostKind.GITEA, api.url(), null, false);
            var login =
                    new GitLogin(usual.prefix(), host, usual.credential(), usual.trust(), null, usual.author(), false);
            run.through(new GitAccess(repository.url(), null, List.of(login)));
            var driver = new RunDriver(
                    new Runner.Local(run.operation()), RunContext.starting(run.options(RunAction.APPLY), log));

            api.answerAllWhile(() -> true, 404);
            assertThat(driver.advance(waiting).state().phase()).isEqualTo(RunPhase.WAIT);

            api.answerAllWhile(() -> true, 429);
            RunDriver.Transition throttled = driver.advance(waiting);
            assertThat(throttled.pause()).isEqualTo(Duration.ofMinutes(1));
            assertThat(driver.advance(throttled.state()).state().phase()).isEqualTo(RunPhase.WAIT);
            assertThat(api.requests()).hasSize(2);
        }
    }

    @Test
    void refusesArgumentsThatContradictEachOther() {
        assertThatThrownBy(() -> MergeOptions.parse(false, "auto", null, true))
                .hasMessageContaining("needs `pullRequest`");
        assertThatThrownBy(() -> MergeOptions.parse(true, "yes", null, true)).hasMessageContaining("wait, auto or no");
        assertThatThrownBy(() -> MergeOptions.parse(true, null, "1h", false)).hasMessageContaining("has no effect");
        assertThatThrownBy(new PromotionRun(new FolderTarget("prod"))
                        .tag("2")
                        .byPullRequest("no")
                        .revertingOnFailure()::operation)
                .hasMessageContaining("`revertOnFailure` needs the run to wait, but `merge` turns that off");
    }
}
