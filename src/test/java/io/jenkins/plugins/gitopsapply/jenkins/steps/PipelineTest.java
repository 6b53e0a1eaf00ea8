package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.jenkins.harness.Controller.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.hudson.plugins.folder.Folder;
import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.domains.Domain;
import com.fasterxml.jackson.databind.JsonNode;
import hudson.model.Fingerprint;
import hudson.model.Result;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import org.jenkinsci.plugins.plaincredentials.impl.StringCredentialsImpl;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class PipelineTest {
    private final Controller jenkins;
    private final String name = Lab.unique("piped");

    PipelineTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    @Test
    void deploysOnAnAgentAndKeepsNoSecret() throws Exception {
        var workload = new Workload();
        String secret = Controller.addSecret(name, "planted-" + name);
        WorkflowRun build = jenkins.succeeds("""
                node('remote') {
                  writeFile file: 'app.yaml', text: %s
                  argocdProject name: '%s', sourceRepos: ['*'], destinationNamespaces: '*', credentialsId: 'password'
                  def result = argocdApplication file: 'app.yaml', vars: [PROJECT: '%2$s', KEEP: 3], secretVars: [NOTE: '%s'], sync: true, wait: true
                  echo "${result.outcome} ${result.changes[0].action} ${result.changes[0].revision} ${result.url} ${result.markdown.length() > 0}"
                  echo "all: ${result}"
                }""".formatted(
                        quote(workload.manifest(
                                "annotations: {note: '${NOTE}'}",
                                "main",
                                "project: '${PROJECT}', revisionHistoryLimit: '${KEEP}'")),
                        name,
                        secret));

        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(Json.text(Cluster.application(workload.name()), "/metadata/annotations/note"))
                .isEqualTo("planted-" + name);
        assertThat(JenkinsRule.getLog(build))
                .contains(
                        "as admin.",
                        "as ci.",
                        "+ create Application",
                        "note: (masked)",
                        "succeeded create " + workload.head() + " "
                                + jenkins.rule().getURL() + build.getUrl());
        assertThat(Controller.artifacts(build))
                .contains(Stream.of("json", "diff", "md", "html")
                        .map(type -> "gitops-apply/2-argocdApplication-apply/report." + type)
                        .toArray(String[]::new));
        for (String value : List.of("planted-" + name, Lab.setting("CI_TOKEN"), Lab.setting("PASSWORD"))) {
            assertThat(Controller.filesWith(value, build.getRootDir())).isEmpty();
        }
        Fingerprint usage = CredentialsProvider.getFingerprintOf(
                new CredentialSource.OfGroup(Jenkins.get()).find(secret, "").orElseThrow());
        assertThat(requireNonNull(usage).getJobs())
                .containsExactly(build.getParent().getFullName());
    }

    @Test
    void appliesAnApprovedPlanWithNoNode() throws Exception {
        var workload = new Workload();
        WorkflowRun build = jenkins.start("""
                def web = [server: 'lab', yaml: %s, sync: true, wait: true]
                def plan = argocdApplication(web + [action: 'plan'])
                if (plan.changed) {
                  input "Deploy ${plan.url}?"
                  argocdApplication(web + [expectPlan: plan.digest])
                }""".formatted(quote(workload.manifest())));
        jenkins.rule().waitForMessage("Proceed or Abort", build);
        assertThat(Cluster.application(workload.name()).isMissingNode()).isTrue();
        assertThat(Json.text(Controller.report(build), "/summary")).isEqualTo("1 to create");

        Controller.approve(build);
        jenkins.rule().assertBuildStatusSuccess(jenkins.rule().waitForCompletion(build));
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void takesASpecMapOrFormFieldsAndDestroysByName() throws Exception {
        jenkins.succeeds("""
                def url = '%s/none'
                argocdApplication name: '%s', validate: false, spec: [destination: [name: 'in-cluster'],
                    source: [repoURL: "${url}", path: 'app', targetRevision: 1.10, helm: [valuesObject: [replicas: 2, unset: null]]]]
                argocdApplication name: '%2$s-form', repoUrl: url, path: 'app', destinationNamespace: 'shop', validate: false,
                    serverUrl: '%s', credentialsId: 'token'
                """.formatted(Lab.setting("GIT"), name, Lab.setting("ARGOCD")));
        assertThat(Json.text(Cluster.application(name), "/spec/source/targetRevision"))
                .isEqualTo("1.10");
        assertThat(Cluster.application(name).at("/spec/source/helm/valuesObject"))
                .isEqualTo(Cluster.tree("{replicas: 2, unset: null}"));
        assertThat(Json.text(Cluster.application(name + "-form"), "/spec/destination/namespace"))
                .isEqualTo("shop");

        jenkins.succeeds("argocdApplication name: '%s', action: 'destroy'".formatted(name));
        assertThat(Cluster.application(name).isMissingNode()).isTrue();
    }

    @Test
    void archivesTheReportOfAFailureAndCanReturnIt() throws Exception {
        WorkflowRun failed = jenkins.rule()
                .buildAndAssertStatus(
                        Result.FAILURE,
                        jenkins.job("argocdProject yaml: 'metadata: {name: x}\\nspec: {descripton: y}'"));
        assertThat(JenkinsRule.getLog(failed))
                .contains(
                        "ERROR: yaml:2: AppProject \"x\": unknown field spec.descripton. Did you mean \"description\"?")
                .doesNotContain("\tat ");
        assertThat(Json.text(Controller.report(failed), "/outcome")).isEqualTo("failed");

        WorkflowRun returned = jenkins.succeeds(
                "echo 'got ' + argocdProject(name: 'x', credentialsId: 'none', failOnError: false).error.cause");
        jenkins.rule().assertLogContains("got There is no credential \"none\"", returned);
    }

    @Test
    void parallelStepsWriteOneAtATimeAndKeepTheirReportsApart() throws Exception {
        try (var relay = new FaultyRelay()) {
            WorkflowJob job = jenkins.job("""
                    def apply = { argocdProject name: '%s', description: 'same', label: 'same', serverUrl: '%s', credentialsId: 'token' }
                    parallel one: apply, two: apply""".formatted(name, relay.url()));
            relay.before(
                    "POST /api/v1/projects",
                    () -> Lab.await("the other branch did not wait", () -> log(job).contains("Waiting for a lock")));
            WorkflowRun build = jenkins.rule().buildAndAssertSuccess(job);
            assertThat(log(job)).contains("Plan: 1 to create", "Plan: no changes");
            assertThat(Controller.artifacts(build))
                    .contains("gitops-apply/1-same/report.json", "gitops-apply/2-same/report.json");
        }
    }

    private static String log(WorkflowJob job) {
        try {
            return JenkinsRule.getLog(job.getLastBuild());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void anAbortCancelsACallInFlightOnTheAgent() throws Exception {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            WorkflowRun build = jenkins.start(
                    "node('remote') { argocdProject name: 'x', serverUrl: 'http://127.0.0.1:%d', credentialsId: 'token', failOnError: false }"
                            .formatted(silent.getLocalPort()));
            silent.setSoTimeout(120_000);
            try (Socket call = silent.accept()) {
                var request = new BufferedReader(new InputStreamReader(call.getInputStream(), UTF_8));
                assertThat(request.readLine()).startsWith("GET /api/version");
                build.doStop();
                // Left alone, the call would stay open for ten seconds.
                call.setSoTimeout(2_000);
                assertThat(request.lines().toList())
                        .as("the rest of the request, and then the end")
                        .endsWith("");
            }
            jenkins.rule().assertBuildStatus(Result.ABORTED, jenkins.rule().waitForCompletion(build));
            assertThat(Json.text(Controller.report(build), "/outcome")).isEqualTo("aborted");
        }
    }

    @Test
    void anAbortEndsAWaitAndReportsWhatWasDone() throws Exception {
        var workload = new Workload();
        workload.commit("web.yaml", Manifests.deployment("web"));
        WorkflowRun build = jenkins.start("node('remote') { argocdApplication yaml: %s, sync: true, wait: true }"
                .formatted(quote(workload.manifest())));
        jenkins.rule().waitForMessage("but Progressing", build);
        build.doStop();
        jenkins.rule().assertBuildStatus(Result.ABORTED, jenkins.rule().waitForCompletion(build));
        JsonNode report = Controller.report(build);
        assertThat(List.of(Json.text(report, "/outcome"), Json.text(report, "/changes/0/status")))
                .containsExactly("aborted", "done");
    }

    @Test
    void aFoldersCredentialServesOnlyThatFolderAndASystemOneNoJob() throws Exception {
        Folder folder = jenkins.rule().createProject(Folder.class, name);
        CredentialsProvider.lookupStores(folder)
                .iterator()
                .next()
                .addCredentials(
                        Domain.global(),
                        new StringCredentialsImpl(
                                CredentialsScope.GLOBAL, name, "", Secret.fromString(Lab.setting("VIEWER_TOKEN"))));
        Controller.add(new StringCredentialsImpl(
                CredentialsScope.SYSTEM, name + "-system", "", Secret.fromString(Lab.setting("CI_TOKEN"))));
        String script = "argocdProject name: 'x', description: 'y', action: 'plan', credentialsId: '%s'";
        WorkflowJob inside = folder.createProject(WorkflowJob.class, "inside");
        inside.setDefinition(new CpsFlowDefinition(script.formatted(name), true));

        jenkins.rule().assertLogContains("as viewer.", jenkins.rule().buildAndAssertSuccess(inside));
        assertThat(jenkins.fails(script.formatted(name))).contains("There is no credential");
        assertThat(jenkins.fails(script.formatted(name + "-system"))).contains("There is no credential");
    }

    /** Jenkins is strict about arguments in tests only, so this also turns that off. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            dryRun: true                        | unknown argument "dryRun". Use action: 'plan'.
            expectplan: 'x'                     | Did you mean "expectPlan"?
            expectPlan: null                    | `expectPlan` is null or blank
            action: ' '                         | `action` is null or blank
            action: 'paln'                      | is not an action
            server: env.UNSET                   | `server` is null or blank
            vars: [TAG: "${env.UNSET}"]         | TAG in `vars` is null or blank
            adopt: 'ture'                       | It must be true or false
            timeout: 300                        | `timeout`
            spec: [description: env.UNSET]      | description in `spec` is null or blank
            server: 'labs'                       | Did you mean "lab"?
            server: 'lab', serverUrl: 'http://127.0.0.1:1' | `serverUrl` cannot change a named server
            serverUrl: 'http://127.0.0.1:1'     | No credential is set
            file: 'a.yaml'                      | needs exactly one input
            """)
    void aMistypedArgumentNeverDeploys(String argument, String message) throws Exception {
        DescribableModel.STRICT_PARAMETER_CHECKING = false;
        assertThat(jenkins.fails("argocdProject name: '%s', description: 'x', %s".formatted(name, argument)))
                .contains(message);
        assertThat(Cluster.project(name).isMissingNode()).isTrue();
    }
}
