package io.jenkins.plugins.gitopsapply.promote;

import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.WEB;
import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.overlay;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Git half of a promotion, with no cluster. */
class CommitTest {
    private static final String FILE = "staging/kustomization.yaml";

    private final ConfigRepository repository = new ConfigRepository();

    private PromotionRun staging() {
        return PromotionRun.toFolder(repository, "staging");
    }

    @Test
    void makesOneCommitThatChangesOnlyTheValueAndNamesTheBuild() {
        Report plan = staging().tag("1.10").plan().succeeded();
        assertThat(repository.log()).hasSize(1);

        Report report = staging().tag("1.10").inBuild(7).expecting(plan).apply().succeeded();

        assertThat(repository.file(FILE)).isEqualTo(overlay("1.10"));
        assertThat(repository.gitea().git("log", "-1", "--format=%s%n%(trailers)", "main"))
                .startsWith(
                        "Promote " + WEB
                                + ":1.10 to staging\nPromoted-By: shop/deploy #7\nPromoted-Build-URL: https://jenkins.example.com/");
        assertThat(report.changes().get(0).diff())
                .contains("-    newTag: \"1\"  # set by CI", "+    newTag: \"1.10\"  # set by CI");
        assertThat(report.promotions()).singleElement().satisfies(promotion -> {
            assertThat(promotion.commit()).isEqualTo(repository.head());
            assertThat(promotion.commitUrl())
                    .isEqualTo(repository.url().replace(".git", "/commit/" + repository.head()));
            assertThat(promotion.images()).containsExactly(WEB + ":1.10");
            assertThat(promotion.previousImages()).containsExactly(WEB + ":1");
        });
    }

    @Test
    void aRerunMakesNoCommitAndNamesTheFirstOnesEvenUnderTheSameApproval() {
        Report plan = staging().tag("2").plan().succeeded();
        staging().tag("2").apply().succeeded();
        String promoted = repository.head();
        repository.commit(Map.of("README", "later"));

        Report again = staging().tag("2").expecting(plan).apply().succeeded();

        assertThat(again.changed()).isFalse();
        assertThat(again.promotions().get(0).commit()).isEqualTo(promoted);
        assertThat(repository.log()).hasSize(3);
    }

    @Test
    void anApprovalOutlivesOtherCommitsEvenToTheSameFileButNotToTheValue() {
        Report plan = staging().tag("2").plan().succeeded();
        repository.commit(Map.of(FILE, overlay("1") + "namePrefix: s-\n"));
        assertThat(staging().tag("2").plan().succeeded().digest()).isEqualTo(plan.digest());

        repository.commit(Map.of(FILE, overlay("9")));

        assertThat(staging().tag("2").expecting(plan).apply().failure())
                .contains("no longer the one that was approved");
        assertThat(repository.file(FILE)).isEqualTo(overlay("9"));
    }

    @Test
    void redoesItsEditOnABranchThatMovedUnlessItsValueChanged() {
        staging()
                .tag("2")
                .when("Digest:", () -> repository.commit(Map.of(FILE, overlay("1") + "namePrefix: s-\n")))
                .apply()
                .succeeded();
        assertThat(repository.file(FILE)).isEqualTo(overlay("2") + "namePrefix: s-\n");

        RunResult late = staging()
                .tag("3")
                .when("Digest:", () -> repository.commit(Map.of(FILE, overlay("4"))))
                .apply();

        assertThat(late.failure()).contains("was superseded", FILE, "Nothing was pushed");
        assertThat(requireNonNull(late.report().error()).code()).isEqualTo(ErrorCode.SUPERSEDED);
        assertThat(repository.file(FILE)).isEqualTo(overlay("4"));
    }

    @Test
    void anOlderBuildNeverOverwritesALaterOneOfItsJob() {
        staging().tag("8").inBuild(8).apply().succeeded();
        repository.commit(Map.of("README", "later"));

        assertThat(staging().tag("7").inBuild(7).apply().failure()).contains("the later build shop/deploy #8");
        assertThat(repository.file(FILE)).isEqualTo(overlay("8"));

        PromotionRun.toFolder(repository, "prod").tag("7").inBuild(7).apply().succeeded();
        staging().tag("7").inBuild(9).apply().succeeded();
        assertThat(repository.file(FILE)).isEqualTo(overlay("7"));
    }

    @Test
    void twentyBuildsAtOnceAllLandOnceAndTheNewestImageOfOneJobWins() throws Exception {
        repository.commit(IntStream.range(0, 14)
                .boxed()
                .collect(Collectors.toMap(i -> "env" + i + "/kustomization.yaml", i -> overlay("1"))));
        List<Callable<RunResult>> builds = IntStream.range(0, 20)
                .<Callable<RunResult>>mapToObj(i -> PromotionRun.toFolder(repository, i < 14 ? "env" + i : "staging")
                        .tag("v" + i)
                        .inBuild(i)::apply)
                .toList();

        var landed = new ArrayList<String>();
        for (Future<RunResult> build : Threads.workers().invokeAll(builds)) {
            Report report = build.get().report();
            if (report.error() == null) {
                landed.add(report.promotions().get(0).images().get(0));
            } else {
                assertThat(report.error().code()).as(build.get().console()).isEqualTo(ErrorCode.SUPERSEDED);
            }
        }

        assertThat(repository.log().stream().skip(2).map(subject -> subject.split(" ", -1)[1]))
                .containsExactlyInAnyOrderElementsOf(landed);
        IntStream.range(0, 14)
                .forEach(i -> assertThat(repository.file("env" + i + "/kustomization.yaml"))
                        .isEqualTo(overlay("v" + i)));
        assertThat(repository.log().stream()
                        .filter(subject -> subject.endsWith(" to staging"))
                        .toList())
                .isNotEmpty()
                .isSorted();
    }

    @Test
    void revertRestoresOneTargetsValuesOnceAndKeepsLaterEdits() {
        assertThat(staging().reverting().apply().failure()).contains("nothing to revert");
        staging().tag("2").apply().succeeded();
        PromotionRun.toFolder(repository, "prod").tag("2").apply().succeeded();
        repository.commit(Map.of(FILE, overlay("2") + "namePrefix: s-\n"));

        Report reverted = staging().reverting().apply().succeeded();
        Report again = staging().reverting().apply().succeeded();

        assertThat(repository.file(FILE)).isEqualTo(overlay("1") + "namePrefix: s-\n");
        assertThat(repository.file("prod/kustomization.yaml")).isEqualTo(overlay("2"));
        assertThat(repository.log()).hasSize(5).endsWith("Revert staging to " + WEB + ":1");
        assertThat(again.changed()).isFalse();
        assertThat(again.promotions().get(0).commit())
                .isEqualTo(reverted.promotions().get(0).commit());
    }

    @Test
    void revertTellsApartApplicationsThatShareAFolder() {
        repository.commit(Map.of(
                "envs/staging.yaml", ConfigRepository.cronJob("web", WEB + ":1"),
                "envs/prod.yaml", ConfigRepository.cronJob("web", WEB + ":1")));
        Function<String, DeployedApplication> including = file -> DeployedApplication.of(
                "source: {repoURL: '%s', path: envs, targetRevision: main, directory: {include: %s}}"
                        .formatted(repository.url(), file),
                false);
        DeployedApplication staging = including.apply("staging.yaml");
        DeployedApplication prod = including.apply("prod.yaml");
        PromotionRun.to(staging, prod).tag("2").withoutWaiting().apply().succeeded();
        PromotionRun.to(prod).tag("3").withoutWaiting().apply().succeeded();

        PromotionRun.to(staging).reverting().withoutWaiting().apply().succeeded();

        assertThat(repository.file("envs/staging.yaml")).contains(WEB + ":1");
        assertThat(repository.file("envs/prod.yaml")).contains(WEB + ":3");
    }

    @Test
    void revertRefusesValuesThatSomeoneHasChangedSince() {
        staging().image(WEB + ":2@sha256:" + "a".repeat(64)).apply().succeeded();
        staging().reverting().apply().succeeded();
        repository.commit(Map.of(FILE, overlay("3")));
        assertThat(staging().reverting().apply().failure())
                .as("after a revert")
                .contains("Someone has changed the values");

        staging().tag("2").apply().succeeded();
        repository.commit(Map.of(FILE, overlay("3")));

        assertThat(staging().reverting().apply().failure()).contains("Someone has changed the values");
    }

    @Test
    void filesReplaceTheFolderAndAreRevertedWhole(@TempDir Path rendered) throws IOException {
        String before = repository.gitea().git("rev-parse", "main^{tree}");
        assertThat(staging().files(rendered).apply().failure()).contains("`files`", "would be emptied");
        Files.writeString(
                Files.createDirectory(rendered.resolve("jobs")).resolve("web.yaml"),
                ConfigRepository.cronJob("web", WEB + ":2"));

        assertThat(staging().files(rendered).apply().succeeded().summary()).isEqualTo("1 to create, 1 to delete");
        assertThat(repository.gitea().git("ls-tree", "-r", "--name-only", "main", "staging"))
                .isEqualTo("staging/jobs/web.yaml");

        staging().reverting().apply().succeeded();
        assertThat(repository.gitea().git("rev-parse", "main^{tree}")).isEqualTo(before);
    }

    @Test
    void aSecretValueIsInNoReportOrDigest() {
        repository.commit(Map.of("staging/values.yaml", """
                database:
                  password: &shared first-planted
                copy: *shared
                args: [--password, old-planted, --port, "80"]
                ---
                kind: Secret
                stringData:
                  KEY_FILE: |
                    key-planted
                  DB_NAME: postgres://app:url-planted@host-planted/db
                """));
        Function<String, PromotionRun> setting = value -> staging()
                .set("values.yaml:copy", "plain")
                .set("values.yaml:database.password", value + "-planted")
                .set("values.yaml:args[1]", value + "-argument-planted")
                .set("values.yaml:args[3]", "81")
                .set("values.yaml:stringData.KEY_FILE", value + "-key-planted")
                .set("values.yaml:stringData.DB_NAME", value + "-name-planted")
                .set("values.yaml:stringData.NEW_ARN", value + "-new-planted");

        RunResult one = setting.apply("second").plan();
        RunResult other = setting.apply("third").apply();
        RunResult back = staging().reverting().plan();

        assertThat(one.everything() + other.everything() + back.everything()).doesNotContain("planted");
        assertThat(repository.gitea().git("log", "-1", "--format=%B", "main")).doesNotContain("planted");
        assertThat(other.succeeded().digest()).isEqualTo(one.succeeded().digest());
        assertThat(back.succeeded().changes().get(0).fields())
                .extracting(
                        field -> field.before().asText() + " > " + field.after().asText())
                .contains("81 > 80", "plain > (masked, changed)", "(masked) > (masked, changed)", "(masked) > null");
        assertThat(repository.file("staging/values.yaml")).contains("third-planted");
    }

    @Test
    void aBuildSecretIsInTheTrailersOnlyWhereTheFilesHaveIt() {
        List<String> secrets = List.of("registry.example.com:5000", "staging", "shop/deploy");
        Function<PromotionRun, RunResult> apply =
                run -> RunResult.of(run.operation(), run.options(RunAction.APPLY), line -> {}, secrets);
        apply.apply(staging().tag("8").inBuild(8)).succeeded();
        assertThat(repository.gitea().git("log", "-1", "--format=%B", "main"))
                .contains("Promote (masked)/shop/web:8", "Promoted-By: (masked) #8", "images[name=" + WEB + "].newTag");

        assertThat(apply.apply(staging().tag("7").inBuild(7)).failure()).contains("the later build");
        apply.apply(staging().tag("9").checked(Checks.FAILED).revertingOnFailure())
                .failure();
        assertThat(apply.apply(staging().reverting()).succeeded().changed())
                .as("after the run's own revert")
                .isFalse();
        assertThat(repository.file(FILE)).isEqualTo(overlay("8"));

        var requests = ProtectedBranch.of(repository);
        apply.apply(staging().tag("10").byPullRequest("no")).succeeded();
        assertThat(Json.text(requests.read(1), "/body"))
                .as("what a squash keeps")
                .contains("- name: (masked)/shop/web", "Promoted-Target: staging", "images[name=" + WEB + "].newTag");
    }

    @Test
    void aProtectedBranchIsNamedAsSuch() {
        repository.gitea().api("POST", "branch_protections", "{rule_name: main}");

        assertThat(staging().tag("2").apply().failure()).contains("protected");
    }

    @Test
    void failedChecksAreRevertedAlsoWithNoCluster() {
        String failure = staging()
                .tag("2")
                .checked(Checks.FAILED)
                .revertingOnFailure()
                .apply()
                .failure();

        assertThat(failure)
                .startsWith("Block \"checks\" failed.")
                .contains(
                        "It was reverted in Git by commit " + repository.head().substring(0, 7));
        assertThat(repository.file(FILE)).isEqualTo(overlay("1"));
    }

    @Test
    void aRerunRevertsOnlyTheValuesThatItNames(@TempDir Path rendered) throws IOException {
        PromotionRun rerun = staging().tag("2").checked(Checks.FAILED).revertingOnFailure();
        staging().tag("2").set("kustomization.yaml:namePrefix", "s-").apply().succeeded();

        assertThat(rerun.apply().failure()).contains("It was reverted in Git");
        assertThat(repository.file(FILE)).contains("newTag: \"1\"", "namePrefix");

        Files.writeString(rendered.resolve("kustomization.yaml"), overlay("2") + "nameSuffix: -s\n");
        staging().files(rendered).apply().succeeded();

        assertThat(rerun.apply().failure()).contains("It was reverted in Git");
        assertThat(repository.file(FILE)).as("after whole files").isEqualTo(overlay("1") + "nameSuffix: -s\n");
    }
}
