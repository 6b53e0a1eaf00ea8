package io.jenkins.plugins.gitopsapply.jenkins.config;

import static io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations.declareServers;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.hudson.plugins.folder.Folder;
import com.cloudbees.plugins.credentials.CredentialsScope;
import hudson.model.Result;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.RecordedAgent;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.util.List;
import org.jenkinsci.plugins.plaincredentials.impl.StringCredentialsImpl;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** A job cannot take the permissions of a limited server beyond its limits. */
@SharedJenkins
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class LimitedServerTest {
    private final Controller jenkins;
    private final List<ArgoCdServer> shared = GitOpsConfiguration.get().getArgocdServers();
    private final String name = Lab.unique("limited");
    private final Folder folder;

    LimitedServerTest(Controller jenkins) throws IOException {
        this.jenkins = jenkins;
        this.folder = jenkins.rule().createProject(Folder.class, name);
    }

    @AfterEach
    void restore() {
        GitOpsConfiguration.get().setArgocdServers(shared);
    }

    private String systemSecret(String id, String value) throws IOException {
        Controller.add(new StringCredentialsImpl(CredentialsScope.SYSTEM, name + id, "", Secret.fromString(value)));
        return name + id;
    }

    private static String server(String name, String settings) {
        return "{name: %s, url: '%s', %s}".formatted(name, Lab.setting("ARGOCD"), settings);
    }

    private String build(Result expected, String script) throws Exception {
        return Configurations.build(jenkins, folder, expected, script);
    }

    @Test
    void tokensNeedAnAdministratorsConsent() throws Exception {
        String project = Roles.newProject("ci");
        String kept = Controller.addSecret(name, "placeholder");
        GitOpsConfiguration.get().setTokenCredentialsIds(List.of(kept));
        declareServers(
                server("team", "credentialsId: token, folders: [" + name + "]"),
                server("reader", "credentialsId: token, readOnly: true"),
                server("issuer", "credentialsId: token, readOnly: true, folders: [" + name + "], allowTokens: true"));
        String owner = "(project: '" + project + "', role: 'ci', server: ";

        assertThat(build(Result.FAILURE, "withArgocdToken" + owner + "'team') {}"))
                .contains("is limited to some folders", "`allowTokens`");
        assertThat(build(Result.FAILURE, "withArgocdToken" + owner + "'reader') {}"))
                .contains("is read-only", "`allowTokens`");
        assertThat(build(
                        Result.FAILURE,
                        "argocdToken" + owner + "'team', expiresIn: '1h', tokenCredentialsId: '" + kept + "')"))
                .contains("`allowTokens`");
        assertThat(Roles.ids(project, "ci")).isEmpty();

        assertThat(build(Result.SUCCESS, "withArgocdToken" + owner + "'issuer') {}"))
                .contains("Issued the token", "Revoked the token");
    }

    @Test
    void aTokenIsStillRevokedAfterTheConsentIsWithdrawn() throws Exception {
        String project = Roles.newProject("ci");
        declareServers(server("issuer", "credentialsId: token, readOnly: true, allowTokens: true"));
        WorkflowRun build = jenkins.start("withArgocdToken(project: '" + project + "', role: 'ci') { input 'End?' }");
        jenkins.rule().waitForMessage("Proceed or Abort", build);

        declareServers(server("issuer", "credentialsId: token, readOnly: true"));
        Controller.approve(build);

        jenkins.ends(Result.SUCCESS, build);
        assertThat(Roles.ids(project, "ci")).isEmpty();
    }

    @Test
    void aSystemCredentialStaysOnTheControllerWhileFilesComeFromTheAgent() throws Exception {
        String project = Roles.newProject("ci");
        var workload = new Workload();
        workload.commit("settings.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}");
        // The lab's own token is in the environment of the tests, which Jenkins sends along with each program.
        String token = Json.text(ManifestRun.asAdmin("POST", "account/ci/token", "{\"expiresIn\": 900}"), "/token");
        String login = systemSecret("-login", token);
        String limit = "folders: [" + name + "], allowTokens: true, credentialsId: ";
        declareServers(
                server("system-login", limit + login),
                server(
                        "system-header",
                        limit + "token, headersCredentialsId: " + systemSecret("-gate", "X-Gate: " + name + "-opens")),
                server("allowed", limit + login + ", allowSystemCredentialsOnAgents: true"));
        String plan = "argocdProject name: 'x', description: 'y', action: 'plan', server: ";

        try (var agent = new RecordedAgent(jenkins)) {
            String log = build(
                    Result.SUCCESS, """
                    node('%s') {
                      writeFile file: 'argocd/web.yaml', text: %s
                      argocdApply server: 'system-login', file: 'argocd/*.yaml', sync: true, wait: true
                      def missing = argocdApply server: 'system-login', file: 'absent.yaml', failOnError: false
                      assert missing.error.cause.contains('absent.yaml: no such file')
                      withArgocdToken(server: 'system-login', project: '%s', role: 'ci') { sh 'test -n "$ARGOCD_AUTH_TOKEN"' }
                      %s 'system-header'
                    }""".formatted(agent.label(), Controller.quote(workload.manifest()), project, plan));

            assertThat(log).contains("\"system-login\" from the controller", "and Healthy", "Revoked the token");
            assertThat(Cluster.application(workload.name()).isMissingNode()).isFalse();
            assertThat(agent.wasSent(token)).isFalse();
            assertThat(agent.wasSent(name + "-opens")).isFalse();

            assertThat(build(Result.SUCCESS, "node('" + agent.label() + "') { " + plan + "'allowed' }"))
                    .doesNotContain("from the controller");
            assertThat(agent.wasSent(token)).isTrue();
        }
    }
}
