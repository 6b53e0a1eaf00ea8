package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.plugins.credentials.CredentialsScope;
import hudson.EnvVars;
import hudson.model.EnvironmentContributor;
import hudson.model.Job;
import hudson.model.Result;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.ReviewBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.review.ReviewStep;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.review.ReviewedRepository;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class ReviewStepTest {
    /** Gives one job the variables that branch-api's BranchNameContributor gives that of a pull request. */
    private static final class ChangeVariables extends EnvironmentContributor {
        private final Job<?, ?> job;
        private final Map<String, String> variables = new ConcurrentHashMap<>();

        ChangeVariables(Job<?, ?> job) {
            this.job = job;
        }

        @Override
        @SuppressWarnings("rawtypes") // As the overridden method has it.
        public void buildEnvironmentFor(Job asking, EnvVars environment, TaskListener listener) {
            if (asking.equals(job)) {
                environment.putAll(variables);
            }
        }
    }

    @Test
    @SuppressWarnings("deprecation") // A shared Jenkins can get an extension in no other way.
    void theExampleReviewsAPullRequestWithNoArgumentsAndAFreestyleJobEditsItsComment(Controller jenkins)
            throws Exception {
        var repository = new ReviewedRepository(new ConfigRepository());
        String prod = ReviewedRepository.register("prod", "source: {" + repository.source("prod") + "}");
        repository.commit("release", Map.of("prod/kustomization.yaml", ConfigRepository.overlay("2")));
        int number = repository.open("release");
        var viewer = new ArgoCdServer("lab", Lab.setting("INGRESS"));
        viewer.setCredentialsId(Controller.addSecret(Lab.unique("viewer"), Lab.setting("VIEWER_TOKEN")));
        viewer.setCaCertificate(Lab.certificate());
        viewer.setReadOnly(true);
        String login = ShopFolder.addLogin(CredentialsScope.GLOBAL, GiteaRepository.token());
        var shop = new ShopFolder(jenkins);
        shop.define(List.of(viewer), ShopFolder.gitea(login));
        WorkflowJob job = shop.job(Files.readString(Path.of("examples/review/Jenkinsfile")));
        var change = new ChangeVariables(job);
        change.variables.putAll(Map.of(
                "BRANCH_NAME",
                "PR-" + number,
                "CHANGE_ID",
                "" + number,
                "CHANGE_TARGET",
                "main",
                "CHANGE_BRANCH",
                "release",
                "CHANGE_URL",
                repository.page(number)));
        EnvironmentContributor.all().add(change);
        try {
            WorkflowRun build = jenkins.rule().buildAndAssertSuccess(job);

            assertThat(repository.comments(number))
                    .singleElement()
                    .asString()
                    .contains(prod, "web:2", jenkins.rule().getURL() + build.getUrl());
            assertThat(Json.text(Controller.report(build), "/review/head")).isEqualTo(repository.head(number));

            change.variables.put("CHANGE_FORK", "outsider");
            job.setDefinition(new CpsFlowDefinition("""
                    echo gitopsReview(previewByCopy: true, failOnError: false).error.cause
                    withEnv(['CHANGE_FORK=', 'CHANGE_ID=']) { gitopsReview head: 'release' }
                    """, true));
            assertThat(JenkinsRule.getLog(jenkins.rule().buildAndAssertStatus(Result.FAILURE, job)))
                    .contains("is read-only", "comes from a fork");
        } finally {
            EnvironmentContributor.all().remove(change);
        }

        repository.update(number, "release", Map.of("prod/kustomization.yaml", ConfigRepository.overlay("3")));
        var step = new ReviewStep();
        step.setUrl(repository.url());
        step.setPullRequest("" + number);
        step.setGitCredentialsId(login);
        step.setGitCaCertificate(Lab.certificate());
        step.setGitHostKind("gitea");
        jenkins.ends(Result.SUCCESS, Controller.start(jenkins.freestyle("remote", new ReviewBuilder(step))));

        assertThat(repository.comments(number)).singleElement().asString().contains("web:3");
    }
}
