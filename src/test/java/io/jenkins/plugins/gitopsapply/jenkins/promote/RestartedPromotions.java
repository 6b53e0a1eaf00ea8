package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.jenkins.plugins.sshcredentials.impl.BasicSSHUserPrivateKey;
import com.cloudbees.plugins.credentials.CredentialsScope;
import hudson.model.Result;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.LabRepository;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.ProtectedBranch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.RealJenkinsExtension;

/** Four promotions that a restart of Jenkins interrupts: before the push's answer, before a merge, in the wait, and in the block. */
public final class RestartedPromotions {
    private static final String WEB = ConfigRepository.WEB;

    private final ConfigRepository slow = ConfigRepository.withDeployment();
    private final DeployedApplication waiting = slow.deploy("staging", true);
    private final LabRepository held = new LabRepository();
    private final Path heldFolder = Path.of(held.git("rev-parse", "--absolute-git-dir"));
    private final DeployedApplication pushing;
    private final ProtectedBranch reviewed = ProtectedBranch.of(new ConfigRepository());

    public RestartedPromotions() throws IOException {
        held.commit(Map.of(
                "base/kustomization.yaml", "resources: [web.yaml]\n",
                "base/web.yaml", ConfigRepository.cronJob("web", WEB + ":0"),
                "prod/kustomization.yaml", ConfigRepository.overlay("1")));
        held.git("config", "receive.denyCurrentBranch", "updateInstead");
        Path hook = Files.createDirectories(heldFolder.resolve("hooks")).resolve("post-receive");
        Files.writeString(
                hook, "#!/bin/sh\ntouch pushed\nfor i in $(seq 300); do [ -e released ] && break; sleep 1; done\n");
        assertThat(hook.toFile().setExecutable(true)).isTrue();
        pushing = DeployedApplication.of(
                "source: {repoURL: '" + held.url() + "', path: prod, targetRevision: main}", false);
    }

    /** It needs the Argo CD server and the Git host of the example configuration. */
    public RealJenkinsExtension.Step beforeRestart() {
        String overSsh = "url: '%s', gitCredentialsId: 'ssh', knownHosts: %s"
                .formatted(Lab.setting("SSH") + heldFolder, Controller.quote(SshRepository.knownHosts()));
        return new StartPromotions(
                "gitopsPromote application: '" + waiting.name() + "', image: '" + WEB + ":2'",
                "gitopsPromote(url: '" + slow.url() + "', path: 'prod', image: '" + WEB
                        + ":2', revertOnFailure: true) { echo 'block began'; input 'Checking'; error 'the shop is down' }",
                "gitopsPromote application: '" + pushing.name() + "', image: '" + WEB + ":2', " + overSsh,
                "gitopsPromote(url: '" + reviewed.repository().url() + "', path: 'prod', image: '" + WEB
                        + ":2', pullRequest: true) { echo 'checked' }",
                SshRepository.key(),
                heldFolder.resolve("pushed").toString());
    }

    public void whileStopped() throws IOException {
        Files.createFile(heldFolder.resolve("released"));
        assertThat(pushing.image()).isEqualTo(WEB + ":1");
        waiting.rollOut("2");
        reviewed.merge(1, "squash");
    }

    public static void afterRestart(JenkinsRule rule) throws Exception {
        rule.assertLogContains(
                "Waiting again after a restart",
                rule.assertBuildStatusSuccess(rule.waitForCompletion(build(rule, "promotion-waiting"))));
        rule.assertLogContains(
                "Planning again after a restart",
                rule.assertBuildStatusSuccess(rule.waitForCompletion(build(rule, "promotion-pushing"))));

        assertThat(JenkinsRule.getLog(
                        rule.assertBuildStatusSuccess(rule.waitForCompletion(build(rule, "promotion-merging")))))
                .containsSubsequence("Waiting again after a restart, for at most 167h", "is merged as", "checked");
        WorkflowRun checking = build(rule, "promotion-checking");
        rule.waitForMessage("Waiting again after a restart", checking);
        Controller.approve(checking);
        assertThat(JenkinsRule.getLog(rule.assertBuildStatus(Result.FAILURE, rule.waitForCompletion(checking))))
                .containsOnlyOnce("block began")
                .contains("The block's error: the shop is down", "It was reverted in Git");
    }

    public void checkOutcome() {
        assertThat(pushing.image()).isEqualTo(WEB + ":2");
        assertThat(held.git("rev-list", "--count", "main")).isEqualTo("2");
        assertThat(reviewed.states()).containsExactly("merged");
        assertThat(reviewed.comments(1)).hasSize(1);
        assertThat(slow.log()).hasSize(4);
        assertThat(slow.file("prod/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("1"));
    }

    private static WorkflowRun build(JenkinsRule rule, String name) {
        return requireNonNull(rule.jenkins.getItemByFullName(name, WorkflowJob.class))
                .getLastBuild();
    }

    private record StartPromotions(
            String waiting, String checking, String pushing, String merging, String key, String pushed)
            implements RealJenkinsExtension.Step {
        @Override
        public void run(JenkinsRule rule) throws Throwable {
            Controller.add(new BasicSSHUserPrivateKey(
                    CredentialsScope.GLOBAL,
                    "ssh",
                    "deploy",
                    new BasicSSHUserPrivateKey.DirectEntryPrivateKeySource(key),
                    "",
                    ""));
            rule.waitForMessage("but Progressing", start(rule, "promotion-waiting", waiting));
            rule.waitForMessage("Checking", start(rule, "promotion-checking", checking));
            rule.waitForMessage("is waiting to be merged", start(rule, "promotion-merging", merging));
            WorkflowRun build = start(rule, "promotion-pushing", pushing);
            Lab.await("the push never arrived", () -> Files.exists(Path.of(pushed)) || !build.isBuilding());
            assertThat(build.isBuilding()).as(JenkinsRule.getLog(build)).isTrue();
        }

        private static WorkflowRun start(JenkinsRule rule, String name, String script) throws Exception {
            WorkflowJob job = rule.createProject(WorkflowJob.class, name);
            job.setDefinition(new CpsFlowDefinition(script, true));
            return requireNonNull(job.scheduleBuild2(0)).waitForStart();
        }
    }
}
