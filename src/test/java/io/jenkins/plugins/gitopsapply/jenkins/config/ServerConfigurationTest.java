package io.jenkins.plugins.gitopsapply.jenkins.config;

import static io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations.configureAsCode;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.SecretBytes;
import com.cloudbees.plugins.credentials.impl.CertificateCredentialsImpl;
import hudson.ProxyConfiguration;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.TestProxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import org.htmlunit.html.HtmlButton;
import org.htmlunit.html.HtmlPage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.jvnet.hudson.test.JenkinsRule;

/** These replace the servers and the proxy that all tests share. */
@SharedJenkins
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class ServerConfigurationTest {
    private final Controller jenkins;
    private final List<ArgoCdServer> shared = GitOpsConfiguration.get().getArgocdServers();

    ServerConfigurationTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    @AfterEach
    void restore() {
        GitOpsConfiguration.get().setArgocdServers(shared);
        Jenkins.get().setProxy(null);
    }

    @Test
    void aServerWithEverySettingWorksFromAnAgentThroughJenkinsProxy(@TempDir Path folder) throws Exception {
        Path store = folder.resolve("client.p12");
        Program.run(
                        "",
                        "openssl",
                        "pkcs12",
                        "-export",
                        "-in",
                        Lab.setting("CA"),
                        "-inkey",
                        Lab.setting("DIR") + "/tls.key",
                        "-passout",
                        "pass:store-password",
                        "-out",
                        store.toString())
                .succeeded();
        Controller.add(new CertificateCredentialsImpl(
                CredentialsScope.GLOBAL,
                "client",
                "",
                "store-password",
                new CertificateCredentialsImpl.UploadedKeyStoreSource(
                        null, SecretBytes.fromRawBytes(Files.readAllBytes(store)))));
        Controller.addSecret("kube", Installations.administrator());
        Controller.addSecret("gate", "open-sesame");
        Controller.addSecret("stage", "X-Stage: test");
        configureAsCode(
                """
                unclassified:
                  gitOpsApply:
                    tokenCredentialsIds: [deploy-a, deploy-b]
                    argocdServers:
                      - {name: guarded, url: '%s', credentialsId: token, caCertificate: %s,
                         clientCertificateCredentialsId: client, headers: 'X-Team: shop', headersCredentialsId: stage,
                         extraHeaders: [{name: X-Gate, valueCredentialsId: gate}]}
                      - {name: unchecked, url: '%s', credentialsId: password, insecure: true, readOnly: true}
                      - {name: limited, url: 'http://127.0.0.1:1', folders: [team/a, other], allowTokens: true,
                         allowSystemCredentialsOnAgents: true}
                      - {name: unexposed, kubeconfigCredentialsId: kube, kubeContext: lab, core: true, portForwardNamespace: argocd,
                         serverName: cd-server, userAgent: jenkins, waitForServer: true}
                """.formatted(Lab.setting("GUARDED_INGRESS"), Json.write(Lab.certificate()), Lab.setting("INGRESS")));
        List<ArgoCdServer> imported = GitOpsConfiguration.get().getArgocdServers();

        try (JenkinsRule.WebClient browser = jenkins.browser(true)) {
            HtmlPage page = browser.goTo("configure");
            page.<HtmlButton>getFirstByXPath("//button[normalize-space()='Test connection']")
                    .click();
            Lab.await(
                    "Test connection gave no answer",
                    () -> page.asNormalizedText()
                            .contains("Connected to Argo CD v" + Lab.setting("ARGOCD_VERSION") + " as ci."));
            jenkins.rule().submit(page.getFormByName("config"));
        }
        assertThat(new GitOpsConfiguration().getArgocdServers())
                .as("saved from the form, and loaded again")
                .usingRecursiveComparison()
                .isEqualTo(imported);
        assertThat(new GitOpsConfiguration().getTokenCredentialsIds()).containsExactly("deploy-a", "deploy-b");
        assertThat(Configurations.exportAsCode())
                .contains(
                        "headersCredentialsId: \"stage\"",
                        "valueCredentialsId: \"gate\"",
                        "allowTokens: true",
                        "allowSystemCredentialsOnAgents: true",
                        "insecure: true",
                        "readOnly: true",
                        "- \"team/a\"")
                .doesNotContain("open-sesame", "X-Team: shop");

        try (var proxy = new TestProxy("squid", "calamari")) {
            Jenkins.get().setProxy(new ProxyConfiguration("127.0.0.1", proxy.port(), "squid", "calamari"));
            jenkins.succeeds(
                    "node('remote') { ['guarded', 'unchecked', 'unexposed'].each { argocdProject server: it, name: 'x', description: 'y', action: 'plan' } }");
            assertThat(proxy.tunnels()).isGreaterThanOrEqualTo(2);

            Jenkins.get()
                    .setProxy(new ProxyConfiguration(
                            "127.0.0.1", proxy.port(), null, null, "*.example.com\n192.0.2.0/24"));
            assertThat(Stream.of("cd.example.com", "192.0.2.9", "198.51.100.1")
                            .filter(requireNonNull(NetworkSettings.proxy())::serves))
                    .containsExactly("198.51.100.1");
        }
        assertThat(jenkins.fails("argocdProject name: 'x', action: 'destroy'"))
                .contains("There are several Argo CD servers: guarded, unchecked, unexposed.");
    }
}
