package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Rollout;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SteppedRun;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class AwaitedApplicationTest {
    private static final String AUTOMATED = "syncPolicy: {automated: {}}";

    @Test
    void aRevisionHoldsForLaterCommitsOfItsBranchAndForNoOthers() {
        var repository = new ConfigRepository();
        DeployedApplication shop = repository.deploy("prod", true);
        String own = repository.commit(Map.of("prod/kustomization.yaml", ConfigRepository.overlay("2")));
        String later = repository.commit(Map.of("notes.txt", "x"));

        Report report = WaitRun.named(shop.name())
                .readingGit()
                .revision(own.substring(0, 9))
                .image(ConfigRepository.WEB + ":2")
                .run()
                .succeeded();

        assertThat(shop.image()).endsWith(":2");
        assertThat(report.waits()).extracting(Progress::revision).containsExactly(later);
        assertThat(report.summary()).isEqualTo("1 of 1 ready");
        assertThat(WaitRun.named(shop.name()).revision(own).staysWaiting("cannot be told"))
                .contains("No Git host", "`gitCredentialsId`");
        assertThat(WaitRun.named(shop.name())
                        .image(ConfigRepository.WEB + ":3")
                        .staysWaiting("does not have the image"))
                .contains("It runs " + ConfigRepository.WEB + ":2");

        String elsewhere = Json.text(
                repository
                        .gitea()
                        .api("POST", "contents/other.txt", "{content: eA==, branch: main, new_branch: other}"),
                "/commit/sha");
        assertThat(WaitRun.named(shop.name()).readingGit().revision(elsewhere).staysWaiting("does not contain"))
                .contains("main of " + repository.url());
    }

    @Test
    void findsTheCommitInASecondSourceAndInAHydratorsDrySource() {
        var values = new ConfigRepository(Map.of("prod/values.yaml", "replicas: 2\n"));
        DeployedApplication helm = new ConfigRepository(ConfigRepository.CHART).deployChart(values, true);
        var dry = new ConfigRepository();
        DeployedApplication hydrated = dry.hydrate("prod", true);
        String inValues = values.commit(Map.of("prod/values.yaml", "image: {tag: '2'}\n"));
        values.commit(Map.of("notes.txt", "x"));
        String inDry = dry.commit(Map.of("prod/kustomization.yaml", ConfigRepository.overlay("2")));

        WaitRun.named(helm.name()).readingGit().revision(inValues).run().succeeded();
        WaitRun.named(hydrated.name()).revision(inDry).run().succeeded();

        assertThat(List.of(helm.image(), hydrated.image())).containsOnly(ConfigRepository.WEB + ":2");
    }

    @Test
    void withoutGitTheHistoryCountsButNotAfterARollback() {
        var workload = new Workload();
        ManifestRun deploy = ManifestRun.given(workload.manifest()).deploying();
        deploy.apply().succeeded();
        String own = workload.set("2");

        WaitRun.named(workload.name())
                .revision(own)
                .when("someone must sync it", () -> deploy.apply().succeeded())
                .run()
                .succeeded();
        assertThat(workload.liveValue()).isEqualTo("2");

        workload.set("3");
        assertThat(WaitRun.named(workload.name())
                        .revision(own)
                        .run()
                        .succeeded()
                        .waits()
                        .get(0)
                        .summary())
                .contains("later commits left unsynced");
        WaitRun.named(workload.name()).staysWaiting("someone must sync it");

        SelectionRun.named(workload.name()).rollBack().succeeded();
        assertThat(workload.liveValue()).isEqualTo("1");
        WaitRun.named(workload.name()).revision(own).staysWaiting("cannot be told");
    }

    @Test
    void whatItStoresBetweenPollsHasNoSecret() {
        var repository = new ConfigRepository();
        DeployedApplication shop = repository.deploy("prod", true);
        String inUrl = repository.url().replaceFirst(".*/(.*)\\.git$", "$1");

        try (var log = new RunLog(line -> {})) {
            List.of(inUrl, ConfigRepository.WEB + ":1").forEach(log.secrets()::addIndirect);
            SteppedRun run = WaitRun.named(shop.name())
                    .revision(repository.head())
                    .image("other:2")
                    .stepped(log);
            var last = new AtomicReference<>(run.start());
            Lab.await(
                    "it never looked for the image",
                    () -> last.updateAndGet(state -> run.advance(state, Duration.ofMinutes(1)))
                            .pending()
                            .toString()
                            .contains("It runs"));

            assertThat(requireNonNull(last.get()).pending().toString())
                    .doesNotContain(inUrl, ConfigRepository.WEB + ":1");
        }
    }

    @Test
    void anApplicationThatIsBeingDeletedIsNoMatchOfASelector() {
        String name = Lab.unique("leaving");
        Cluster.create(
                "applications",
                "argocd",
                Manifests.application(
                        name, "labels: {wait: " + name + "}, finalizers: [example.com/hold]", "", "project: default"));
        Cluster.delete("applications", "argocd", name);
        Lab.await(
                "Argo CD has not noticed",
                () -> ManifestRun.asAdmin("GET", "applications?name=" + name, null)
                        .toString()
                        .contains("deletionTimestamp"));

        assertThat(WaitRun.labelled("wait=" + name).staysWaiting("matches no application"))
                .contains("Check the labels");

        Cluster.patch("applications", "argocd", name, "metadata: {finalizers: null}");
    }

    @Test
    void followsAnApplicationFromBeforeItExistsThroughAPauseToItsDeletion() {
        var workload = new Workload();
        var rollout = new Rollout(workload.name(), "web");
        workload.commit("rollout.yaml", rollout.manifest());
        ManifestRun application =
                ManifestRun.given(workload.manifest("labels: {wait: " + workload.name() + "}", "main", AUTOMATED));
        WaitRun.named(workload.name()).staysWaiting("does not exist yet");

        WaitRun.labelled("wait=" + workload.name())
                .until(AwaitedState.SYNCED)
                .when("matches no application", () -> application.apply().succeeded())
                .run()
                .succeeded();
        assertThat(workload.liveValue()).isEqualTo("1");

        RunResult paused = WaitRun.named(workload.name())
                .until(AwaitedState.SUSPENDED)
                .when("Progressing", () -> rollout.pause(Rollout.FIRST_PAUSE))
                .run();
        assertThat(paused.succeeded().waits().get(0).summary())
                .contains("is Suspended", "Rollout " + workload.name() + "/web");

        assertThat(WaitRun.named(workload.name())
                        .when("waits until someone resumes", rollout::abort)
                        .run()
                        .failure())
                .contains("is Degraded", "RolloutAborted");

        WaitRun.named(workload.name())
                .until(AwaitedState.DELETED)
                .when("is not being deleted", () -> application.destroy().succeeded())
                .run()
                .succeeded();
        assertThat(Cluster.application(workload.name()).isMissingNode()).isTrue();
    }
}
