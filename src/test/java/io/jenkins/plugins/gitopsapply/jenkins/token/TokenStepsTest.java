package io.jenkins.plugins.gitopsapply.jenkins.token;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.FreeStyleProject;
import hudson.model.Result;
import hudson.tasks.Shell;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.config.GitOpsConfiguration;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.TokenBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Kubelet;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import jenkins.model.Jenkins;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jenkinsci.plugins.workflow.cps.SnippetizerTester;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class TokenStepsTest {
    /** Shows the token, and fails unless Argo CD takes it for the role's. */
    private static String use() {
        return "echo token=$ARGOCD_AUTH_TOKEN; curl -s --noproxy '*' -H \"Authorization: Bearer $ARGOCD_AUTH_TOKEN\" "
                + Lab.setting("ARGOCD") + "/api/v1/session/userinfo | grep proj:";
    }

    @Test
    void aBlocksTokenWorksIsMaskedAndIsRevokedHoweverTheBlockEnds(Controller jenkins) throws Exception {
        String project = Roles.newProject("ok", "failed", "aborted");
        WorkflowRun run = jenkins.start("""
                parallel ok: {
                  node('remote') { echo withArgocdToken(project: '%1$s', role: 'ok') { sh %2$s; 'the result' } }
                }, failed: {
                  catchError { withArgocdToken(project: '%1$s', role: 'failed') { error 'on purpose' } }
                }
                withArgocdToken(project: '%1$s', role: 'aborted', variable: 'OTHER') { echo "waiting with ${env.OTHER}"; sleep 600 }
                """.formatted(project, Controller.quote(use())));
        jenkins.rule().waitForMessage("Sleeping for", run);
        List<String> live = Roles.ids(project, "aborted");
        assertThat(live).singleElement().asString().startsWith("jenkins-job-");
        assertThat(Controller.filesWith("eyJhbGciOi", run.getRootDir())).isEmpty();

        run.doStop();

        String log = JenkinsRule.getLog(
                jenkins.rule().assertBuildStatus(Result.ABORTED, jenkins.rule().waitForCompletion(run)));
        assertThat(log)
                .contains(
                        "token=****",
                        "waiting with ****",
                        "proj:" + project + ":ok",
                        "the result",
                        "on purpose",
                        "Revoked the token " + live.get(0));
        assertThat(List.of("ok", "failed", "aborted"))
                .allMatch(role -> Roles.ids(project, role).isEmpty());
        assertThat(Controller.filesWith("eyJhbGciOi", run.getRootDir())).isEmpty();
    }

    @Test
    void twentyParallelBranchesOnOneProjectAllGetWorkingTokens(Controller jenkins) throws Exception {
        String project = Roles.newProject("r0", "r1", "r2", "r3");

        WorkflowRun run = jenkins.succeeds("""
                node('remote') {
                  def branches = [:]
                  for (int i = 0; i < 20; i++) {
                    def role = 'r' + i %% 4
                    branches["b$i"] = { withArgocdToken(project: '%s', role: role) { sh %s } }
                  }
                  parallel branches
                }""".formatted(project, Controller.quote(use())));

        assertThat(JenkinsRule.getLog(run)
                        .lines()
                        .filter(line -> line.contains("Revoked the token"))
                        .distinct())
                .hasSize(20);
    }

    @Test
    void keepsATokenOnlyInAListedCredentialAndStoresTheNewOneFirst(Controller jenkins) throws Exception {
        String project = Roles.newProject("ci");
        String id = Controller.addSecret(Lab.unique("kept"), "placeholder");
        String keep =
                "argocdToken(project: '%s', role: 'ci', tokenCredentialsId: '%s', expiresIn: ".formatted(project, id);
        Supplier<String> stored = () -> new CredentialSource.OfGroup(Jenkins.get())
                .require(id, "", "", StringCredentials.class)
                .getSecret()
                .getPlainText();
        assertThat(jenkins.fails(keep + "'1h')")).contains("Builds may not write to the credential");
        allowWriting(id);

        jenkins.succeeds("assert " + keep + "'1h').renewed; assert !" + keep + "'1h', renewBefore: '10m').renewed");
        String first = stored.get();
        assertThat(Roles.works(first)).isTrue();
        WorkflowRun run = jenkins.succeeds("node('remote') { echo \"${" + keep + "'30d')}\" }");

        assertThat(JenkinsRule.getLog(run))
                .containsSubsequence("Replacing", "Issued", "Stored it", "Revoked", "renewed:true");
        assertThat(Roles.works(stored.get())).isTrue();
        Roles.awaitRefusal(first);
        assertThat(Controller.filesWith("eyJhbGciOi", run.getRootDir())).isEmpty();

        var step = new KeepTokenStep(id, "${BUILD_NUMBER}h");
        step.setProject(project);
        step.setRole("ci");
        FreeStyleProject freestyle = jenkins.rule().createFreeStyleProject(Lab.unique("freestyle"));
        freestyle.getBuildersList().add(new TokenBuilder(step));
        String second = stored.get();
        jenkins.rule().buildAndAssertSuccess(freestyle);
        assertThat(Roles.works(stored.get())).isTrue();
        Roles.awaitRefusal(second);

        String third = stored.get();
        step.setOverlap("1h");
        jenkins.rule()
                .assertLogContains("Leaving the replaced token", jenkins.rule().buildAndAssertSuccess(freestyle));
        assertThat(stored.get()).isNotEqualTo(third);
        assertThat(Roles.works(third)).isTrue();
    }

    @Test
    void aFreestyleBuildHasItsTokenUntilItFails(Controller jenkins) throws Exception {
        var token = new WithTokenStep();
        token.setProject(Roles.newProject("ci"));
        token.setRole("ci");
        token.setExpiresIn("5m");
        FreeStyleProject job = jenkins.rule().createFreeStyleProject(Lab.unique("freestyle"));
        job.getBuildWrappersList().add(new TokenWrapper(token));
        jenkins.rule().configRoundtrip(job);
        assertThat(job.getBuildWrappersList().get(TokenWrapper.class).getToken())
                .usingRecursiveComparison()
                .isEqualTo(token);
        job.getBuildersList().add(new Shell(use() + "; exit 3"));

        String log = JenkinsRule.getLog(jenkins.rule().buildAndAssertStatus(Result.FAILURE, job));

        assertThat(log)
                .contains("token=****", "\"loggedIn\":true", "Revoked the token")
                .doesNotContain("eyJhbGciOi");
        assertThat(Roles.ids(requireNonNull(token.getProject()), "ci")).isEmpty();
    }

    @Test
    void theSnippetGeneratorWritesOnlyWhatWasSet(Controller jenkins) throws Exception {
        var step = new KeepTokenStep("deploy", "30d");
        step.setAccount("ci");
        step.setRenewBefore("7d");

        new SnippetizerTester(jenkins.rule())
                .assertRoundTrip(
                        step,
                        "argocdToken account: 'ci', expiresIn: '30d', renewBefore: '7d', tokenCredentialsId: 'deploy'");
    }

    @Test
    void aStepReachesAnUnexposedArgoCdWithAKubeconfigCredential(Controller jenkins) throws Exception {
        String kubeconfig = Controller.addSecret(Lab.unique("kubeconfig"), Installations.administrator());
        try (var kubelet = new Kubelet()) {
            kubelet.run("a", Lab.setting("ARGOCD"));

            WorkflowRun run = jenkins.succeeds("""
                    def plan = [name: 'unexposed', description: 'x', action: 'plan', kubeconfigCredentialsId: '%s']
                    node('remote') { argocdProject(plan + [portForward: true, portForwardNamespace: '%s', credentialsId: 'token']) }
                    argocdProject(plan + [core: true, waitForServer: true])
                    """.formatted(kubeconfig, kubelet.namespace()));

            assertThat(JenkinsRule.getLog(run))
                    .contains(kubelet.namespace() + " as ci.", "/namespaces/argocd as admin.");
            assertThat(Controller.filesWith(Lab.setting("KUBERNETES_TOKEN"), run.getRootDir()))
                    .isEmpty();
        }
        assertThat(jenkins.fails("argocdProject server: 'lab', core: true, name: 'x', action: 'destroy'"))
                .contains("cannot change a named server");
    }

    @Test
    void bothStepsReachAServerThatTheirOwnArgumentsDescribe(Controller jenkins) throws Exception {
        String project = Roles.newProject("ci");
        String kubeconfig = Controller.addSecret(Lab.unique("kubeconfig"), Installations.administrator());
        try (var kubelet = new Kubelet()) {
            kubelet.run("a", Lab.setting("ARGOCD"));
            WorkflowRun run = jenkins.succeeds("""
                    def owner = [project: '%s', role: 'ci', credentialsId: 'token']
                    def ingress = owner + [serverUrl: '%s']
                    def forwarded = owner + [kubeconfigCredentialsId: '%s', portForward: true, portForwardNamespace: '%s']
                    withArgocdToken(ingress + [insecure: true]) {}
                    node('remote') {
                      withArgocdToken(ingress + [caCertificate: %s, waitForServer: true]) { sh %s }
                      withArgocdToken(forwarded) { sh %6$s }
                    }
                    assert argocdToken(forwarded + [tokenCredentialsId: '%s', expiresIn: '1h']).renewed
                    """.formatted(
                            project,
                            Lab.setting("INGRESS"),
                            kubeconfig,
                            kubelet.namespace(),
                            Controller.quote(Lab.certificate()),
                            Controller.quote(use()),
                            writableCredential()));

            assertThat(JenkinsRule.getLog(run).lines().filter(line -> line.contains("Revoked the token")))
                    .hasSize(3);
        }
        assertThat(Roles.ids(project, "ci")).hasSize(1);
        assertThat(jenkins.fails("withArgocdToken(account: 'ci', credentialsId: 'token', serverUrl: '%s') {}"
                        .formatted(Lab.setting("INGRESS"))))
                .contains("certificate");
        assertThat(jenkins.fails("withArgocdToken(account: 'ci', server: 'lab', insecure: true) {}"))
                .contains("`insecure` cannot change a named server");
    }

    private static String writableCredential() throws IOException {
        String id = Controller.addSecret(Lab.unique("kept"), "placeholder");
        allowWriting(id);
        return id;
    }

    private static synchronized void allowWriting(String id) {
        var ids = new ArrayList<>(GitOpsConfiguration.get().getTokenCredentialsIds());
        ids.add(id);
        GitOpsConfiguration.get().setTokenCredentialsIds(ids);
    }

    @Test
    void aWaitGoesOnWithTheNewTokenWhenItsCredentialIsRotated(Controller jenkins) throws Exception {
        String project = Lab.unique("rotated");
        ManifestRun.given(Manifests.project(project, """
                sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}],
                  roles: [{name: ci, policies: ['p, proj:%1$s:ci, applications, *, %1$s/*, allow']}]""".formatted(project)))
                .apply()
                .succeeded();
        var workload = new Workload();
        workload.commit("web.yaml", Manifests.deployment("web"));
        ManifestRun.given(workload.manifest("", "main", "project: " + project))
                .apply()
                .succeeded();
        String id = writableCredential();
        String renew =
                "argocdToken project: '%s', role: 'ci', tokenCredentialsId: '%s', expiresIn: ".formatted(project, id);
        jenkins.succeeds(renew + "'1h'");
        String old = new CredentialSource.OfGroup(Jenkins.get()).text(id);
        WorkflowRun waiting = jenkins.start(
                "node('remote') { argocdSync name: '%s', credentialsId: '%s' }".formatted(workload.name(), id));
        jenkins.rule().waitForMessage("but Progressing", waiting);

        jenkins.succeeds(renew + "'2h'");
        Roles.awaitRefusal(old);
        workload.rollOut("web");

        assertThat(JenkinsRule.getLog(jenkins.ends(Result.SUCCESS, waiting))).contains("and Healthy");
    }
}
