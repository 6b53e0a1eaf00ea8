package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Result;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.ProtectedBranch;
import java.io.File;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** The step does not know the secrets that its block binds, so the block's error stays out of what the step writes. */
@SharedJenkins
class BlockErrorTest {
    @Test
    void reachesNoReportOrPullRequestAndIsNeverDecrypted(Controller jenkins) throws Exception {
        var repository = new ConfigRepository();
        ProtectedBranch requests = ProtectedBranch.of(repository);
        String key = Lab.unique("key-of-the-block");
        String encrypted = Secret.fromString("only for Jenkins").getEncryptedValue();

        WorkflowRun build = jenkins.ends(Result.FAILURE, new ShopFolder(jenkins).start("""
                def change = [url: '%1$s', path: 'prod', image: '%2$s:2', pullRequest: true, merge: 'auto']
                gitopsPromote(change + [failOnError: false]) {
                  withCredentials([string(credentialsId: '%3$s', variable: 'KEY')]) { throw new Exception("GET /health?key=$KEY failed") }
                }
                gitopsPromote(change) { error '%4$s' }
                """.formatted(
                repository.url(), ConfigRepository.WEB, Controller.addSecret(Lab.unique("key"), key), encrypted)));

        assertThat(requests.comments(1))
                .singleElement()
                .asString()
                .contains("Block \"checks\" failed")
                .doesNotContain(key);
        var reports = new File(build.getRootDir(), "archive");
        assertThat(Controller.filesWith("checks", reports)).isNotEmpty();
        assertThat(Controller.filesWith(key, reports)).isEmpty();
        assertThat(Controller.filesWith("only for Jenkins", build.getRootDir())).isEmpty();
        assertThat(JenkinsRule.getLog(build)).contains("The block's error: " + encrypted);
    }
}
