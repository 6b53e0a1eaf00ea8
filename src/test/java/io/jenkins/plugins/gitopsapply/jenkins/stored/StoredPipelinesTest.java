package io.jenkins.plugins.gitopsapply.jenkins.stored;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.impl.UsernamePasswordCredentialsImpl;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import hudson.model.Result;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FixedPort;
import io.jenkins.plugins.gitopsapply.lab.FixedRepository;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.jvnet.hudson.test.JenkinsRule;

/**
 * Pipelines that were waiting when a Jenkins with the first release was shut down. Each is a job in {@code
 * promised/1/jobs}, and {@code promised/1/paused} holds what the servers had at that moment.
 */
@SharedJenkins
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.CONCURRENT) // One instance for all would otherwise run them in turn.
class StoredPipelinesTest {
    private static final String SECRET = "a-planted-secret";
    private static final String FIRST_COMMIT = "c38320b";
    private static final String SECOND_COMMIT = "8666df6";
    private static final String FLUX_COMMIT = "1e017c354d872ab59280389a9f5e842125cf49be";
    private static final String FLUX_NAMESPACE = "paused-flux";

    private final Controller jenkins;

    /** The fingerprint of a spec covers its repository's URL. */
    private final FixedPort git = new FixedPort(14419, "GIT");

    StoredPipelinesTest(Controller jenkins) throws IOException {
        this.jenkins = jenkins;
    }

    @BeforeAll
    void provideWhatThePipelinesName() throws Exception {
        var repository = new FixedRepository("paused");
        for (JsonNode files : Cluster.tree(Promised.read("1/paused/commits.yaml"))) {
            repository.commit(files);
        }
        Controller.addSecret("paused-database", SECRET);
        Controller.addSecret("paused-cluster", FluxCluster.kubeconfig());
        Controller.add(new UsernamePasswordCredentialsImpl(
                CredentialsScope.GLOBAL, "paused-git", "", GiteaRepository.USER, GiteaRepository.token()));
    }

    @AfterAll
    void freeThePort() throws IOException {
        git.close();
    }

    @Test
    void aDeployWithSecretsInItsSpecSucceedsOnceItIsHealthy() throws Exception {
        try (var application = new StoredApplication("deploy")) {
            WorkflowRun build = resume("deploy", StoredApplication.UNAVAILABLE);
            application.rollOut();

            assertThat(finish("deploy", build, Result.SUCCESS))
                    .contains("is Synced at " + SECOND_COMMIT + " and Healthy", "1 to create, then succeeded");
            assertThat(application.image()).isEqualTo("example:2");
        }
    }

    @Test
    void aRollbackSucceedsOnceTheEarlierReleaseIsHealthy() throws Exception {
        try (var application = new StoredApplication("rollback")) {
            WorkflowRun build = resume("rollback", StoredApplication.UNAVAILABLE);
            application.rollOut();

            assertThat(finish("rollback", build, Result.SUCCESS))
                    .contains("is Synced at " + FIRST_COMMIT + " and Healthy", "1 to update, then succeeded");
            assertThat(application.image()).isEqualTo("example:1");
        }
    }

    @Test
    void aDeployThatFailsAfterTheRestartIsRolledBack() throws Exception {
        try (var application = new StoredApplication("guarded")) {
            WorkflowRun build = resume("guarded", StoredApplication.UNAVAILABLE);
            assertThat(application.image()).isEqualTo("example:2");
            application.stall();
            jenkins.rule().waitForMessage("is Synced at " + FIRST_COMMIT + " but Progressing", build);
            application.rollOut();

            assertThat(finish("guarded", build, Result.FAILURE)).contains("It was rolled back to " + FIRST_COMMIT);
            assertThat(application.image()).isEqualTo("example:1");
        }
    }

    @Test
    void theRollbackOfAFailedDeployIsFinishedAndTheBuildFailsWithTheDeploysCause() throws Exception {
        try (var application = new StoredApplication("undoing")) {
            WorkflowRun build = resume("undoing", StoredApplication.UNAVAILABLE);
            application.rollOut();

            assertThat(finish("undoing", build, Result.FAILURE)).contains("It was rolled back to " + FIRST_COMMIT);
            assertThat(Json.text(Controller.report(build), "/error/cause")).contains("ConfigMap \"broken\" is invalid");
            assertThat(application.image()).isEqualTo("example:1");
        }
    }

    /** The stored step's Git server is gone. The wait needs it only when Flux reports another commit than the step's. */
    @Test
    void aFluxBootstrapSucceedsOnceFluxHasAppliedItsCommit() throws Exception {
        restoreFlux();
        String source = FluxCluster.source(FLUX_NAMESPACE);
        String root = FluxCluster.root(FLUX_NAMESPACE);
        String revision = "main@sha1:" + FLUX_COMMIT;
        FluxControllers.rollOut(FLUX_NAMESPACE);
        FluxControllers.report(source, "Succeeded", "stored artifact", revision);
        FluxControllers.report(root, "DependencyNotReady", "retrying soon", "");

        WorkflowRun build = resume("flux", "retrying soon");
        FluxControllers.report(root, "Succeeded", "Applied revision", revision);

        assertThat(finish("flux", build, Result.SUCCESS)).contains("then succeeded");
        assertThat(Json.items(Controller.report(build).path("waits"))
                        .map(wait -> Json.text(wait, "/subject/kind") + " " + Json.text(wait, "/revision")))
                .containsExactly(
                        "Deployment ", "Deployment ", "GitRepository " + FLUX_COMMIT, "Kustomization " + FLUX_COMMIT);
    }

    /** Flux's own manifests are not stored, so they are installed anew. */
    private void restoreFlux() throws Exception {
        FluxCluster.kubectl("", "delete", "namespace", FLUX_NAMESPACE, "--ignore-not-found");
        jenkins.succeeds("""
                fluxBootstrap url: '%s', path: 'clusters/prod', namespace: '%s', version: 'latest', manifests: '%s',
                    components: ['source-controller', 'kustomize-controller'], caCertificate: %s, wait: false,
                    gitCredentialsId: 'paused-git', pullCredentialsId: 'paused-git', kubeconfigCredentialsId: 'paused-cluster'
                """.formatted(
                        new GiteaRepository().url(),
                        FLUX_NAMESPACE,
                        Lab.setting("FLUX_RELEASES"),
                        Controller.quote(Lab.certificate())));
        FluxCluster.kubectl(
                Promised.read("1/paused/flux.json"), "apply", "--server-side", "--force-conflicts", "-f", "-");
    }

    /** Returns when the build has polled, reported this reason to wait, and gone on waiting. */
    private WorkflowRun resume(String scenario, String reason) throws Exception {
        WorkflowRun build = ((WorkflowJob) StoredJobs.load("paused-" + scenario)).getBuildByNumber(1);
        jenkins.rule().waitForMessage(reason, build);
        assertThat(JenkinsRule.getLog(build)).containsSubsequence("Waiting again after a restart", reason);
        assertThat(build.isBuilding()).isTrue();
        return build;
    }

    /** Checks that the build ends with this result and a whole report, and returns its log. */
    private String finish(String scenario, WorkflowRun build, Result result) throws Exception {
        jenkins.rule().assertBuildStatus(result, jenkins.rule().waitForCompletion(build));
        String outcome = result.equals(Result.SUCCESS) ? "succeeded" : "failed";
        assertThat(ReportsAction.of(build).getRuns())
                .extracting(ReportEntry::getOutcome)
                .containsExactly(outcome);
        assertThat(Leaves.of(Controller.report(build)))
                .containsAllEntriesOf(
                        Leaves.of(storedReport(scenario).put("outcome", outcome).remove(List.of("waits"))));
        assertThat(Controller.filesWith(SECRET, build.getRootDir())).isEmpty();
        return JenkinsRule.getLog(build);
    }

    /** The serialized program holds the step's checkpoint as plain JSON. */
    private static ObjectNode storedReport(String scenario) throws IOException {
        String program =
                Files.readString(Promised.path("1/jobs/paused-" + scenario + "/builds/1/program.dat"), ISO_8859_1);
        return new ObjectMapper()
                .readTree(program.substring(program.indexOf("{\"report\":")))
                .withObjectProperty("report");
    }
}
