package io.jenkins.plugins.gitopsapply.promote.argocd;

import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.WEB;
import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.overlay;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.lab.SteppedRun;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunDriver;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.RunPhase;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApplicationPromotionTest {
    private final ConfigRepository repository = new ConfigRepository();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void isLiveWhenItSucceedsAndNeverWritesTheApplication(boolean automated) {
        DeployedApplication staging = repository.deploy("staging", automated);
        JsonNode spec = Cluster.application(staging.name()).path("spec");

        RunResult result = PromotionRun.to(staging).tag("2").apply();

        assertThat(result.succeeded().summary()).isEqualTo("1 to update, 1 to sync");
        assertThat(staging.image()).isEqualTo(WEB + ":2");
        assertThat(result.console())
                .contains("is Synced at " + repository.head().substring(0, 7) + " and Healthy");
        assertThat(Cluster.application(staging.name()).path("spec")).isEqualTo(spec);
        assertThat(PromotionRun.to(staging).tag("2").apply().succeeded().changed())
                .isFalse();
        assertThat(Cluster.application(staging.name()).at("/status/history")).hasSize(2);
    }

    @Test
    void severalTargetsGetOneCommitAndThePlanNamesOtherReaders() {
        DeployedApplication staging = repository.deploy("staging", true);
        DeployedApplication prod = repository.deploy("prod", false);
        DeployedApplication twin = repository.deploy("prod", false);

        Report report = PromotionRun.to(staging, prod).tag("2").apply().succeeded();

        assertThat(List.of(staging.image(), prod.image(), twin.image()))
                .containsExactly(WEB + ":2", WEB + ":2", WEB + ":1");
        assertThat(repository.log()).hasSize(2);
        assertThat(report.changes())
                .filteredOn(change -> change.kind().equals("File"))
                .extracting(Change::notes)
                .containsExactly(List.of("This file is also read by Application \"" + twin.name() + "\"."), List.of());
    }

    @Test
    void fromTakesWhatAHealthyTargetRunsAndRefusesAnother() {
        DeployedApplication staging = repository.deploy("staging", false);
        DeployedApplication prod = repository.deploy("prod", true);
        PromotionRun.to(staging).tag("2").apply().succeeded();

        RunResult promoted = PromotionRun.to(prod).from(staging).apply();
        promoted.succeeded();
        assertThat(promoted.console()).containsOnlyOnce("Connected to");
        assertThat(prod.image()).isEqualTo(WEB + ":2");

        PromotionRun.to(staging).tag("3").withoutWaiting().apply().succeeded();
        PromotionRun.to(staging).tag("3").plan().succeeded();
        assertThat(PromotionRun.to(prod).from(staging).apply().failure()).contains("`from` names", "OutOfSync");
    }

    @Test
    void aManualSyncListsWhatOthersLeftUnsyncedAndTheDigestCoversIt() {
        DeployedApplication prod = repository.deploy("prod", false);
        Report clean = PromotionRun.to(prod).tag("2").plan().succeeded();
        repository.commit(Map.of(
                "base/kustomization.yaml",
                "resources: [web.yaml, more.yaml]\n",
                "base/more.yaml",
                Manifests.configMap("more", "x")));

        RunResult plan = PromotionRun.to(prod).tag("2").plan();

        assertThat(plan.console())
                .contains("that nobody has synced yet", "create ConfigMap \"" + prod.name() + "/more\"");
        assertThat(PromotionRun.to(prod).tag("2").expecting(clean).apply().failure())
                .contains("no longer the one that was approved");
        assertThat(PromotionRun.to(prod)
                        .tag("2")
                        .expecting(plan.succeeded())
                        .when(
                                "Digest:",
                                () -> repository.commit(Map.of("base/more.yaml", Manifests.configMap("more", "y"))))
                        .apply()
                        .failure())
                .contains("base/more.yaml", "Nothing was pushed");
    }

    @Test
    void aManualSyncDeploysItsOwnCommitAndNotALaterOne() {
        DeployedApplication prod = repository.deploy("prod", false);

        RunResult result = PromotionRun.to(prod)
                .tag("2")
                .when(
                        "Pushed",
                        () -> repository.commit(Map.of(
                                "base/kustomization.yaml",
                                "resources: [web.yaml, more.yaml]\n",
                                "base/more.yaml",
                                Manifests.configMap("more", "x"))))
                .apply();

        result.succeeded();
        assertThat(prod.image()).isEqualTo(WEB + ":2");
        assertThat(Cluster.get("configmaps", prod.name(), "more").isMissingNode())
                .isTrue();

        Cluster.delete("cronjobs", prod.name(), "web");
        RunResult rerun = PromotionRun.to(prod)
                .set("kustomization.yaml:images[0].newTag", "2")
                .apply();

        assertThat(rerun.succeeded().summary()).isEqualTo("1 to sync");
        assertThat(rerun.console())
                .contains(
                        "create ConfigMap", "is Synced at " + repository.head().substring(0, 7));
        assertThat(prod.image()).isEqualTo(WEB + ":2");
    }

    @Test
    void anOlderRunDoesNotSyncBackOverALaterOnesCommit() {
        repository.commit(Map.of(
                "base/kustomization.yaml",
                "resources: [web.yaml, worker.yaml]\n",
                "base/worker.yaml",
                ConfigRepository.cronJob("worker", ConfigRepository.WORKER + ":1")));
        DeployedApplication prod = repository.deploy("prod", false);

        PromotionRun.to(prod)
                .tag("2")
                .when(
                        "Pushed",
                        () -> PromotionRun.to(prod)
                                .image(ConfigRepository.WORKER + ":2")
                                .apply()
                                .succeeded())
                .apply()
                .succeeded();

        assertThat(prod.image()).isEqualTo(WEB + ":2");
        Supplier<String> worker = () -> Cluster.get("cronjobs", prod.name(), "worker")
                .path("spec")
                .findValue("image")
                .asText();
        assertThat(worker.get()).endsWith(":2");

        Cluster.patch("applications", "argocd", prod.name(), "operation: {sync: {revision: absent}}");
        Lab.await(
                "the sync never failed",
                () -> new ApplicationState(Cluster.application(prod.name()))
                        .operation()
                        .failed());
        Report rerun = PromotionRun.to(prod).tag("2").apply().succeeded();

        assertThat(worker.get()).as("after a rerun that follows a failed sync").endsWith(":2");
        assertThat(rerun.summary()).isEqualTo("1 to sync");
    }

    @Test
    void aLaterCommitIsFineUnlessItChangesTheValueAndThenIsNamed() {
        DeployedApplication staging = repository.deploy("staging", true);
        PromotionRun.to(staging)
                .tag("2")
                .when(
                        "Pushed",
                        () -> repository.commit(Map.of("staging/kustomization.yaml", overlay("2") + "# reviewed\n")))
                .apply()
                .succeeded();
        var replacing = new AtomicReference<String>("");

        RunResult result = PromotionRun.to(staging)
                .tag("3")
                .revertingOnFailure()
                .when("Pushed", () -> {
                    replacing.set(repository.commit(Map.of("staging/kustomization.yaml", overlay("4"))));
                    repository.commit(Map.of("README", "later still"));
                })
                .apply();

        assertThat(result.failure())
                .contains(
                        "was superseded: commit "
                                + requireNonNull(replacing.get()).substring(0, 7) + " by Someone",
                        "It was not rolled back");
        assertThat(repository.file("staging/kustomization.yaml")).isEqualTo(overlay("4"));
    }

    @Test
    void failsIfTheLiveWorkloadDoesNotGetTheImage() {
        DeployedApplication staging = repository.deploy("staging", true);
        Cluster.patch(
                "applications",
                "argocd",
                staging.name(),
                "spec: {ignoreDifferences: [{group: batch, kind: CronJob, jqPathExpressions: ['.spec.jobTemplate.spec.template.spec.containers[].image']}]}");

        assertThat(PromotionRun.to(staging).tag("2").apply().failure())
                .contains("no live resource has the image " + WEB + ":2", "It runs " + WEB + ":1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spec: {source: {targetRevision: v1}} | targetRevision "v1" is a tag
            spec: {source: {targetRevision: 0123456789012345678901234567890123456789}} | is a fixed commit
            spec: {source: {targetRevision: mian}} | is no branch of
            spec: {source: {kustomize: {images: ['registry.example.com:5000/shop/web:9']}}} | kustomize.images
            """)
    void refusesBeforeAnyPushWhatWouldDeployNothing(String patch, String message) {
        DeployedApplication staging = repository.deploy("staging", false);
        repository.gitea().api("POST", "tags", "{tag_name: v1, target: main}");
        Cluster.patch("applications", "argocd", staging.name(), patch.replaceFirst("(\\d{40})", "'$1'"));

        assertThat(PromotionRun.to(staging).tag("2").apply().failure()).contains(staging.name(), message);
        assertThat(repository.log()).hasSize(1);
    }

    @Test
    void aCredentialNeverGoesToAUrlThatOnlyTheApplicationNames() {
        DeployedApplication staging = repository.deploy("staging", false);
        var elsewhere = new GitAccess(null, null, List.of(PromotionRun.login(Lab.setting("GITEA") + "/another-team")));

        assertThat(PromotionRun.to(staging).tag("2").through(elsewhere).apply().failure())
                .contains("No Git host that this run may use has the repository " + repository.url());
        assertThat(repository.log()).hasSize(1);
    }

    @Test
    void pushesOverSshWhereTheApplicationReadsOverHttps() {
        DeployedApplication staging = repository.deploy("staging", true);
        var key = new GitCredential.SshKey("git", SshRepository.newKey("-t ed25519 -N ''"), "");
        repository.gitea().addDeployKey(key.publicKey(), false);
        String url = repository.gitea().sshUrl();

        PromotionRun.to(staging)
                .tag("2")
                .through(new GitAccess(url, null, List.of(PromotionRun.login(url, key))))
                .when("Pushed", () -> repository.commit(Map.of("README", "later")))
                .apply()
                .succeeded();

        assertThat(staging.image()).isEqualTo(WEB + ":2");
    }

    @Test
    void goesOnAfterARestartBetweenThePushAndTheWaitUnderTheSameApproval() {
        DeployedApplication prod = repository.deploy("prod", false);
        PromotionRun run = PromotionRun.to(prod).tag("2").inBuild(3);
        RunOptions options = run.expecting(run.plan().succeeded()).options(RunAction.APPLY);
        try (var log = new RunLog(line -> {})) {
            var steps = new SteppedRun(run.operation(), options, log);
            RunState stored = steps.advance(RunState.planning(options), options.timeout());
            assertThat(steps.advance(stored, options.timeout()).phase()).isEqualTo(RunPhase.WAIT);

            repository.commit(Map.of("base/web.yaml", ConfigRepository.cronJob("unapproved", WEB + ":0")));
            RunState state =
                    new RunDriver(new Runner.Local(run.operation()), RunContext.starting(options, log)).resume(stored);
            for (Deadline deadline = Deadline.after(options.timeout());
                    !state.finished();
                    deadline.sleep(Duration.ofMillis(200))) {
                state = steps.advance(state, deadline.remaining());
            }

            assertThat(state.report().error()).isNull();
        }
        assertThat(prod.image()).isEqualTo(WEB + ":2");
        assertThat(Cluster.get("cronjobs", prod.name(), "unapproved").isMissingNode())
                .isTrue();
        assertThat(repository.log()).hasSize(3);
    }
}
