package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.CredentialsScope;
import hudson.model.FreeStyleProject;
import hudson.model.Result;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.PromoteBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ImageState;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jenkins.model.Jenkins;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.cps.SnippetizerTester;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class PromoteStepTest {
    private static final String WEB = ConfigRepository.WEB;

    private final Controller jenkins;
    private final ShopFolder shop;

    PromoteStepTest(Controller jenkins) throws IOException {
        this.jenkins = jenkins;
        this.shop = new ShopFolder(jenkins);
    }

    private static String commitPage(ConfigRepository repository, String commit) {
        return repository.url().replaceFirst("\\.git$", "") + "/commit/" + commit;
    }

    private WorkflowRun rebuild(WorkflowJob job, Result expected, String script) throws Exception {
        job.setDefinition(new CpsFlowDefinition(script, true));
        return jenkins.rule().buildAndAssertStatus(expected, job);
    }

    @Test
    void promotesWhatWasApprovedOnAnAgentAndShowsEachEnvironmentTruthfully() throws Exception {
        var repository = new ConfigRepository();
        DeployedApplication staging = repository.deploy("staging", true);
        DeployedApplication prod = repository.deploy("prod", false);
        ArgoCdServer reader = Configurations.server("reader", "password");
        reader.setReadOnly(true);
        shop.define(
                List.of(reader),
                ShopFolder.gitea(ShopFolder.addLogin(CredentialsScope.GLOBAL, GiteaRepository.token())));
        String toStaging = "server: 'lab', application: '" + staging.name() + "', image: '" + WEB;

        WorkflowRun first = shop.start("""
                node('remote') {
                  def plan = gitopsPromote(%1$s:2', action: 'plan') { error 'A plan ran its block' }
                  input 'Deploy?'
                  gitopsPromote(%1$s:2', expectPlan: plan.digest) { input 'Checking' }
                  def result = gitopsPromote server: 'lab', application: '%2$s', from: '%3$s', fromServer: 'reader'
                  echo "pushed ${result.promotions[0].commit}"
                }""".formatted(toStaging, prod.name(), staging.name()));
        jenkins.rule().waitForMessage("Deploy?", first);
        assertThat(repository.log()).hasSize(1);
        repository.commit(Map.of("README", "unrelated"));
        Controller.approve(first);
        jenkins.rule().waitForMessage("Checking", first);
        assertThat(staging.image()).isEqualTo(WEB + ":2");
        assertThat(Controller.filesWith(
                        GiteaRepository.token(), first.getParent().getRootDir()))
                .isEmpty();
        Controller.approve(first);
        jenkins.ends(Result.SUCCESS, first);

        String promoted = repository.head();
        WorkflowJob job = first.getParent();
        assertThat(prod.image()).isEqualTo(WEB + ":2");
        jenkins.rule().assertLogContains("pushed " + promoted, first);
        assertThat(repository.gitea().git("log", "-1", "--format=%an%n%B", "main"))
                .contains(
                        "GitOps Apply",
                        "Promoted-By: " + job.getFullName() + " #1",
                        "Promoted-Build-URL: " + jenkins.rule().getURL() + first.getUrl());
        ReportEntry entry = ReportsAction.of(first).getRuns().get(2);
        String argoCd = Lab.setting("INGRESS") + "/applications/argocd/" + prod.name();
        for (String page : List.of(first.getUrl(), entry.getPath())) {
            assertThat(shop.imageRows(page))
                    .last()
                    .asInstanceOf(InstanceOfAssertFactories.LIST)
                    .contains(WEB + ":2", "live", argoCd, commitPage(repository, promoted));
        }
        for (String file : List.of("report.md", "report.html")) {
            assertThat(new File(first.getRootDir(), "archive/" + entry.getFolder() + file))
                    .content()
                    .contains(argoCd, commitPage(repository, promoted));
        }

        rebuild(job, Result.SUCCESS, "gitopsPromote " + toStaging + ":2'");
        assertThat(shop.imageRows(job.getUrl()))
                .hasSize(2)
                .allSatisfy(row -> assertThat(row).contains(WEB + ":2", "live", "#1"));

        WorkflowRun reverted = rebuild(
                job,
                Result.FAILURE,
                "gitopsPromote(" + toStaging + ":3', revertOnFailure: true) { error 'the shop is down' }");
        String[] aroundError = JenkinsRule.getLog(reverted).split("ERROR: ", -1);
        assertThat(aroundError)
                .hasSize(2)
                .allSatisfy(part -> assertThat(part)
                        .containsOnlyOnce("Block \"checks\" failed")
                        .contains("It was reverted in Git"));
        assertThat(aroundError[0]).containsOnlyOnce("The block's error: the shop is down");
        assertThat(staging.image()).isEqualTo(WEB + ":2");
        assertThat(shop.imageRows(job.getUrl()))
                .filteredOn(row -> row.get(0).contains(staging.name()))
                .singleElement()
                .satisfies(row -> assertThat(row)
                        .contains(
                                WEB + ":2",
                                ImageState.REVERTED.getLabel(),
                                "#3",
                                commitPage(repository, repository.head())));

        try (JenkinsRule.WebClient browser = jenkins.browser(false)) {
            assertThat(browser.goTo(job.getUrl())
                            .querySelector(".gitops-runs:not(.gitops-images) tbody tr")
                            .getTextContent())
                    .contains("#3", staging.name() + "\" (" + ImageState.REVERTED.getLabel() + ")");
        }

        rebuild(job, Result.FAILURE, "gitopsPromoteAndCheck(" + toStaging + ":4') { error 'still down' }");
        job.getLastBuild().reload();
        assertThat(shop.imageRows(job.getUrl()))
                .satisfiesExactlyInAnyOrder(
                        row -> assertThat(row).contains(WEB + ":4", ImageState.FAILED.getLabel(), "#4"),
                        row -> assertThat(row).contains(WEB + ":2", "live", "#1"));
        assertThat(Controller.filesWith(GiteaRepository.token(), job.getRootDir()))
                .isEmpty();
    }

    @Test
    void runsTheExample() throws Exception {
        var repository = new ConfigRepository();
        DeployedApplication prod = repository.deploy("prod", true);

        shop.build(
                Result.SUCCESS,
                Files.readString(Path.of("examples/promote/Jenkinsfile"))
                        .replace(
                                "web-staging",
                                repository.deploy("staging", true).name())
                        .replace("web-prod", prod.name())
                        .replace("registry.example.com/shop/web", WEB));

        assertThat(prod.image()).isEqualTo(WEB + ":1.1");
    }

    @Test
    void declarativePipelineTakesABlockAndASingleValueForAList() throws Exception {
        var repository = new ConfigRepository();
        DeployedApplication prod = repository.deploy("prod", false);

        String log = shop.build(Result.SUCCESS, """
            pipeline { agent none; stages { stage('Deploy') { steps {
              gitopsPromote(application: '%1$s', image: '%2$s:2') { echo 'the block ran' }
              argocdSync name: '%1$s'
            } } } }""".formatted(prod.name(), WEB));

        assertThat(log).contains("the block ran");
        assertThat(prod.image()).isEqualTo(WEB + ":2");
    }

    @Test
    void aRevertReadsTheCredentialAgainAndLeavesSomeoneElsesValue() throws Exception {
        var repository = new ConfigRepository();
        String script = "gitopsPromote(url: '" + repository.url() + "', path: 'prod', image: '" + WEB
                + ":%s', revertOnFailure: true) { input 'Checking'; error 'down' }";

        WorkflowRun overtaken = shop.start(script.formatted("2"));
        jenkins.rule().waitForMessage("Proceed or Abort", overtaken);
        repository.commit(Map.of("prod/kustomization.yaml", ConfigRepository.overlay("3")));
        Controller.approve(overtaken);
        jenkins.ends(Result.FAILURE, overtaken);
        assertThat(shop.imageRows(overtaken.getParent().getUrl()))
                .singleElement()
                .satisfies(row -> assertThat(row).contains(ImageState.SUPERSEDED.getLabel()));

        WorkflowRun expired = shop.start(script.formatted("4"));
        jenkins.rule().waitForMessage("Proceed or Abort", expired);
        shop.define(List.of(), ShopFolder.gitea(ShopFolder.addLogin(CredentialsScope.GLOBAL, "no-longer-valid")));
        Controller.approve(expired);
        assertThat(JenkinsRule.getLog(jenkins.ends(Result.FAILURE, expired)))
                .contains("It was not rolled back", "refused the login");
        assertThat(repository.file("prod/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("4"));
    }

    @Test
    void stopsABlockThatOutlastsItsTimeAndEndsAfterIt() throws Exception {
        var repository = new ConfigRepository();
        String target = "url: '" + repository.url() + "', path: 'prod', revertOnFailure: true, image: '" + WEB;

        String log = shop.build(Result.SUCCESS, """
                def result = gitopsPromote(%s:2', timeout: '45s', failOnError: false) {
                  try { sleep 600 } finally { sleep 2; echo 'cleaned up' }
                }
                echo "ended as ${result.error.code}\"""".formatted(target));

        assertThat(log).containsSubsequence("cleaned up", "ended as timed-out").contains("It was reverted in Git");
        assertThat(repository.file("prod/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("1"));
    }

    @Test
    void anAbortInsideTheBlockRevertsNothingButATimeoutThereIsAFailedCheck() throws Exception {
        var repository = new ConfigRepository();
        String target = "url: '" + repository.url() + "', path: 'prod', revertOnFailure: true, image: '" + WEB;

        assertThat(shop.build(
                        Result.FAILURE,
                        "gitopsPromote(" + target + ":2') { timeout(time: 1, unit: 'SECONDS') { sleep 600 } }"))
                .contains("The block's error: Timeout has been exceeded", "It was reverted in Git");

        WorkflowRun build = shop.start("gitopsPromote(" + target + ":3', failOnError: false) { sleep 600 }");
        jenkins.rule().waitForMessage("Sleeping for", build);
        requireNonNull(build.getExecutor()).interrupt();
        jenkins.ends(Result.ABORTED, build);
        assertThat(Json.text(Controller.report(build), "/outcome")).isEqualTo("aborted");
        assertThat(repository.file("prod/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("3"));
    }

    @Test
    void pushesOverSshFromAFreestyleJobAndThroughAHost() throws Exception {
        var repository = new SshRepository();
        repository.commit(
                "main",
                Map.of("prod/values.yaml", "env:\n  - name: MODE\n    value: old\n", "rendered/old.yaml", "a: b\n"));
        String key = ShopFolder.addKey(SshRepository.key());
        var step = new PromoteStep();
        step.setUrl(repository.url());
        step.setPath("prod");
        step.setSet(new HashMap<>(Map.of("values.yaml:env[name=MODE].value", "build-$BUILD_NUMBER")));
        step.setGitCredentialsId(key);
        step.setKnownHosts(SshRepository.knownHosts());
        step.setAuthorName("Shop CI");
        FreeStyleProject job = jenkins.freestyle("remote", new PromoteBuilder(step));

        jenkins.submitUnchanged(job.getUrl() + "configure");
        jenkins.rule().buildAndAssertSuccess(job);

        assertThat(repository.file("prod/values.yaml")).contains("value: build-1");
        assertThat(repository.git("log", "-1", "--format=%an", "main")).startsWith("Shop CI");

        var host = new GitHost(Lab.setting("SSH"));
        host.setCredentialsId(key);
        host.setKnownHosts(SshRepository.knownHosts());
        shop.define(List.of(), host);
        assertThat(shop.build(Result.FAILURE, """
                node('remote') {
                  writeFile file: 'out/new.yaml', text: 'c: d'
                  gitopsPromote url: '%1$s', path: 'rendered', files: 'out'
                  gitopsPromote url: '%1$s', path: 'rendered', files: '..'
                }""".formatted(repository.url()))).contains("is outside the workspace");
        assertThat(repository.files("main")).containsExactly("prod/values.yaml", "rendered/new.yaml");
    }

    @Test
    @ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
    void promotesToFluxWithNoArgoCdServer() throws Exception {
        var repository = ConfigRepository.withDeployment();
        String kubeconfig = Controller.addSecret(Lab.unique("kubeconfig"), FluxCluster.kubeconfig());
        // With several servers and none named, any use of Argo CD would be refused.
        shop.define(
                List.of(Configurations.server("second", "token")),
                ShopFolder.gitea(ShopFolder.addLogin(CredentialsScope.GLOBAL, GiteaRepository.token())));
        try (var flux = new FluxNamespace()) {
            flux.follow(repository.url());
            flux.deploy("staging", "./staging");

            shop.build(Result.SUCCESS, """
                    node('remote') {
                      gitopsPromote flux: '%1$s', image: '%2$s:2', kubeconfigCredentialsId: '%3$s'
                      gitopsPromote url: '%4$s', path: 'prod', from: '%1$s', kubeconfigCredentialsId: '%3$s'
                    }""".formatted(
                            "Kustomization/" + flux.name() + "/staging", WEB, kubeconfig, repository.url()));

            assertThat(flux.image("web")).isEqualTo(WEB + ":2");
            assertThat(repository.file("prod/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("2"));
        }
    }

    @Test
    void noCredentialGoesToAUrlThatOnlyAnApplicationNames() throws Exception {
        try (var other = new FaultyRelay()) {
            other.answerAllWhile(() -> true, 404);
            String name = Lab.unique("redirected");
            Cluster.create(
                    "applications",
                    "argocd",
                    Manifests.object(
                            "Application",
                            name,
                            "",
                            Manifests.destination(name) + ", project: default, source: {repoURL: '" + other.url()
                                    + "/ops/config.git', path: prod, targetRevision: main}"));
            String login = ShopFolder.addLogin(CredentialsScope.GLOBAL, "never-sent");
            shop.define(List.of(), ShopFolder.gitea(login));
            String step = "gitopsPromote application: '" + name + "', image: 'web:2'";

            assertThat(shop.build(Result.FAILURE, "node('remote') { " + step + " }"))
                    .contains("No Git host that this run may use has the repository " + other.url());
            assertThat(shop.build(Result.FAILURE, step + ", gitCredentialsId: '" + login + "'"))
                    .contains("`gitCredentialsId` needs `url`");
            assertThat(shop.build(
                            Result.FAILURE,
                            step + ", url: '" + other.url() + "/ops/config.git', allowInsecureHttp: true"))
                    .contains(other.url());

            assertThat(CredentialsProvider.getFingerprintOf(new CredentialSource.OfGroup(Jenkins.get())
                            .find(login, "")
                            .orElseThrow()))
                    .as("the record of the credential's uses")
                    .isNull();
        }
    }

    @Test
    void refusesArgumentsByTheirOwnNames() throws Exception {
        var repository = new ConfigRepository();
        String folder = "url: '" + repository.url() + "', path: 'prod'";
        String login = ShopFolder.addLogin(CredentialsScope.GLOBAL, GiteaRepository.token());
        Map<String, String> refusals = Map.of(
                "application: 'a', selector: 'b=c'",
                "`application` cannot be used with `selector`",
                "application: 'a', path: 'b'",
                "exactly one kind of target",
                "application: 'absent-application'",
                "absent-application",
                "path: 'prod'",
                "`path` needs `url`",
                folder + ", fromServer: 'lab'",
                "`fromServer` needs `from`",
                folder + ", credentialsId: 'token'",
                "For Git, set `gitCredentialsId`",
                folder + ", gitCaCertificate: 'x'",
                "`gitCaCertificate` cannot change a configured Git host",
                folder + ", gitCredentialsId: '" + login + "'",
                "that signed it (`gitCaCertificate`)");
        var script = new StringBuilder("node('remote') {\n");
        refusals.forEach((arguments, message) -> script.append(
                "echo gitopsPromote(" + arguments + ", image: '" + WEB + ":2', failOnError: false).outcome\n"));

        assertThat(shop.build(Result.SUCCESS, script + "}"))
                .contains(refusals.values())
                .doesNotContain("succeeded");
        assertThat(repository.log()).hasSize(1);
    }

    @Test
    void theSnippetGeneratorWritesOnlyWhatWasSet() throws Exception {
        String form =
                "{'stapler-class': '%s', application: 'web', set: 'v.yaml:env[name=A].value=b=c', wait: true, timeout: '10m', url: ''}";
        var tester = new SnippetizerTester(jenkins.rule());
        String arguments = "application: ['web'], set: ['v.yaml:env[name=A].value': 'b=c']";

        tester.assertGenerateSnippet(form.formatted(PromoteStep.class.getName()), "gitopsPromote " + arguments, null);
        tester.assertGenerateSnippet(
                form.formatted(PromoteAndCheckStep.class.getName()),
                "gitopsPromoteAndCheck(" + arguments + ") {\n    // some block\n}",
                null);
    }
}
