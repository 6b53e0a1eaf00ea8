package io.jenkins.plugins.gitopsapply.jenkins;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.FilePath;
import hudson.model.Result;
import io.jenkins.plugins.casc.ConfigurationAsCode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Offline;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.jenkins.promote.RestartedPromotions;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.LabRepository;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.RealJenkinsExtension;

/** The plugin as Jenkins really loads it: in a JVM of its own, with its own class loader, across a restart. */
@Tag("concurrent")
@Order(1) // It takes the longest.
class InstalledPluginTest {
    private static final String BOUND = "planted-by-withCredentials";

    @RegisterExtension
    final RealJenkinsExtension jenkins = new RealJenkinsExtension()
            .javaOptions(Offline.javaOptions())
            .javaOptions("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
            .withTimeout(600);

    @Test
    void runsTheExampleAndGoesOnWaitingAfterARestart(@TempDir Path secrets) throws Throwable {
        ManifestRun.given("{kind: Application, metadata: {name: web}}")
                .destroy()
                .succeeded();
        var repository = new LabRepository();
        repository.commitExample();
        String project = Roles.newProject("ci");
        var slow = new Workload();
        slow.commit("web.yaml", Manifests.deployment("web"));
        var never = new Workload();
        never.commit("web.yaml", Manifests.deployment("web"));
        var hooked = new Workload();
        hooked.commit("hook.yaml", Manifests.hook("smoke", "PostSync"));
        Files.writeString(secrets.resolve("ARGOCD_SERVER"), Lab.setting("INGRESS"));
        Files.writeString(secrets.resolve("ARGOCD_AUTH_TOKEN"), Lab.setting("CI_TOKEN"));
        Files.writeString(secrets.resolve("ARGOCD_CA"), Lab.certificate());
        Files.writeString(secrets.resolve("GIT_HOST"), Lab.setting("GITEA"));
        Files.writeString(secrets.resolve("GIT_USER"), GiteaRepository.USER);
        Files.writeString(secrets.resolve("GIT_TOKEN"), GiteaRepository.token());
        Files.writeString(secrets.resolve("GIT_CA"), Lab.certificate());
        var promotions = new RestartedPromotions();
        jenkins.extraEnv("SECRETS", secrets.toString())
                .extraEnv("LAB_GITEA_TOKEN", "")
                .extraEnv("LAB_CI_TOKEN", "")
                .extraEnv("REPO_URL", repository.url());

        var stopped = new CompletableFuture<Boolean>();
        String replanned = Lab.unique("replanned");
        try (var relay = new FaultyRelay();
                var planning = new FaultyRelay()) {
            relay.before("POST /api/v1/projects", stopped::join);
            planning.answerAllWhile(() -> !stopped.isDone(), 503);
            jenkins.then(
                    new BeforeRestart(
                            Path.of("examples").toAbsolutePath().toString(),
                            slow.manifest(),
                            never.manifest(),
                            hooked.manifest("annotations: {hook: '${HOOK}'}", "main", ""),
                            project,
                            relay.url(),
                            "argocdProject name: '%s', description: 'x', serverUrl: '%s', credentialsId: 'argocd-token', waitForServer: true"
                                    .formatted(replanned, planning.url())),
                    promotions.beforeRestart());
            stopped.complete(true);
            promotions.whileStopped();
            assertThat(Controller.filesWith(GiteaRepository.token(), jenkins.getHome()))
                    .isEmpty();
            assertThat(Json.text(Cluster.get("configmaps", "shop", "web"), "/data/greeting"))
                    .isEqualTo("Welcome to the shop");
            assertThat(Controller.filesWith(Lab.setting("CI_TOKEN"), jenkins.getHome()))
                    .as("with Pipelines paused")
                    .isEmpty();

            assertThat(Roles.ids(project, "ci")).hasSize(1);
            assertThat(Controller.filesWith("eyJhbGciOi", new File(jenkins.getHome(), "jobs/token")))
                    .as("a block's token")
                    .isEmpty();
            slow.rollOut("web");
            hooked.failJob("smoke", "cannot post to " + BOUND);
            assertThat(Cluster.project(replanned).isMissingNode()).isTrue();
            jenkins.then(InstalledPluginTest::afterRestart, RestartedPromotions::afterRestart);
        }
        promotions.checkOutcome();
        assertThat(Cluster.project(replanned).isMissingNode()).isFalse();
        assertThat(Roles.ids(project, "ci")).isEmpty();
        assertThat(Controller.filesWith(BOUND, new File(jenkins.getHome(), "jobs")))
                .isEmpty();
    }

    private record BeforeRestart(
            String examples, String slow, String never, String hooked, String project, String stalling, String planning)
            implements RealJenkinsExtension.Step {
        @Override
        public void run(JenkinsRule rule) throws Throwable {
            ConfigurationAsCode.get().configure(examples + "/jenkins.yaml");
            WorkflowJob example = job(rule, "example", Files.readString(Path.of(examples, "Jenkinsfile")));
            new FilePath(new File(examples)).copyRecursiveTo("argocd/*", rule.jenkins.getWorkspaceFor(example));
            rule.assertLogContains("and Healthy", rule.buildAndAssertSuccess(example));

            rule.waitForMessage(
                    "Sleeping for",
                    start(rule, "token", "withArgocdToken(project: '" + project + "', role: 'ci') { sleep 600 }"));
            rule.waitForMessage("503", start(rule, "planning", planning));
            Controller.addSecret("hook", BOUND);
            rule.waitForMessage(
                    "waiting for completion of hook", start(rule, "bound", """
                    withCredentials([string(credentialsId: 'hook', variable: 'HOOK')]) {
                      argocdApplication yaml: %s, vars: [HOOK: env.HOOK], sync: true
                    }""".formatted(Controller.quote(hooked))));
            WorkflowRun waiting = start(
                    rule, "waiting", "node { argocdApplication yaml: '''" + slow + "''', sync: true, wait: true }");
            rule.waitForMessage("but Progressing", waiting);
            rule.waitForMessage(
                    "Plan:",
                    start(
                            rule,
                            "expiring",
                            "argocdApplication yaml: '''" + never + "''', sync: true, wait: true, timeout: '12s'"));
            rule.waitForMessage("but Progressing", last(rule, "expiring"));
            rule.waitForMessage(
                    "Plan: 1 to create", start(rule, "writing", """
                    def target = [serverUrl: '%s', credentialsId: 'argocd-token']
                    retry(count: 2, conditions: [nonresumable()]) {
                      def first = target
                      target = [:]
                      argocdProject([name: '%s', description: 'x'] + first)
                    }""".formatted(stalling, Lab.unique("retried"))));
        }
    }

    private static void afterRestart(JenkinsRule rule) throws Throwable {
        WorkflowRun waiting = rule.assertBuildStatusSuccess(rule.waitForCompletion(last(rule, "waiting")));
        rule.assertLogContains("Waiting again after a restart", waiting);
        rule.assertLogContains("and Healthy", waiting);

        rule.assertLogContains(
                "Revoked the token",
                rule.assertBuildStatus(Result.FAILURE, rule.waitForCompletion(last(rule, "token"))));

        WorkflowRun planning = rule.assertBuildStatusSuccess(rule.waitForCompletion(last(rule, "planning")));
        rule.assertLogContains("Planning again after a restart", planning);
        assertThat(ReportsAction.of(planning).getRuns())
                .extracting(ReportEntry::getSummary)
                .containsExactly("1 to create");

        WorkflowRun expiring = rule.assertBuildStatus(Result.FAILURE, rule.waitForCompletion(last(rule, "expiring")));
        rule.assertLogContains("Timed out after 12s: Application", expiring);

        WorkflowRun writing = rule.assertBuildStatusSuccess(rule.waitForCompletion(last(rule, "writing")));
        rule.assertLogContains("Retrying", writing);
        assertThat(ReportsAction.of(writing).getRuns())
                .extracting(ReportEntry::getSummary)
                .hasSize(2)
                .startsWith("1 to create (unknown what was written)");
        WorkflowRun bound = rule.assertBuildStatus(Result.FAILURE, rule.waitForCompletion(last(rule, "bound")));
        rule.assertLogContains("cannot post to (masked)", bound);
    }

    private static WorkflowJob job(JenkinsRule rule, String name, String script) throws Exception {
        WorkflowJob job = rule.createProject(WorkflowJob.class, name);
        job.setDefinition(new CpsFlowDefinition(script, true));
        return job;
    }

    private static WorkflowRun start(JenkinsRule rule, String name, String script) throws Exception {
        return requireNonNull(job(rule, name, script).scheduleBuild2(0)).waitForStart();
    }

    private static WorkflowRun last(JenkinsRule rule, String name) {
        return requireNonNull(rule.jenkins.getItemByFullName(name, WorkflowJob.class))
                .getLastBuild();
    }
}
