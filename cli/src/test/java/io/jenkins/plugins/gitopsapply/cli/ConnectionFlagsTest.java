package io.jenkins.plugins.gitopsapply.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Kubelet;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionFlagsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeManifest() throws IOException {
        Files.writeString(folder.resolve("p.yaml"), Manifests.project("only-planned", ""));
    }

    private static Program plan(Terminal terminal, String flags) {
        return terminal.run(("plan -f p.yaml " + flags).strip().split(" "));
    }

    @Test
    void usesTheContextsThatTheArgocdProgramWrote() throws IOException {
        String direct = Lab.setting("ARGOCD").replace("http://", "");
        Program.run(
                        Map.of("HOME", folder.toString()),
                        "",
                        List.of(
                                "argocd",
                                "login",
                                direct,
                                "--plaintext",
                                "--skip-test-tls",
                                "--name",
                                "lab",
                                "--username",
                                "admin",
                                "--password",
                                Lab.setting("PASSWORD")))
                .succeeded();
        Terminal terminal = new Terminal(folder).set("HOME", folder.toString());

        assertThat(plan(terminal, "").succeeded()).contains("at " + Lab.setting("ARGOCD") + " as admin");
        assertThat(plan(terminal, "--server " + direct).succeeded()).contains("as admin");
        assertThat(plan(terminal, "--argocd-context lap").errors())
                .contains("has no context \"lap\"", "Did you mean \"lab\"");
        assertThat(plan(terminal, "--server 127.0.0.1:1").errors()).startsWith("There is no credential");
        assertThat(plan(terminal.set("ARGOCD_AUTH_TOKEN", Lab.setting("CI_TOKEN")), "")
                        .succeeded())
                .contains("as ci");
    }

    @Test
    void aContextCarriesCertificatesARootPathOrCoreMode() throws IOException {
        UnaryOperator<String> encoded =
                file -> Base64.getEncoder().encodeToString(Lab.read(file).getBytes(UTF_8));
        Files.writeString(folder.resolve("config"), """
                current-context: kubernetes
                contexts: [{name: guarded, server: '%1$s', user: ci}, {name: kubernetes, server: kubernetes, user: kubernetes}]
                servers:
                - {server: kubernetes, core: true}
                - {server: '%1$s', grpc-web-root-path: cd, certificate-authority-data: %2$s, client-certificate-data: %2$s,
                   client-certificate-key-data: %3$s}
                users: [{name: ci, auth-token: %4$s}, {name: kubernetes}]
                """.formatted(
                        Lab.setting("GUARDED_INGRESS").replaceAll("https://|/cd", ""),
                        encoded.apply("tls.crt"),
                        encoded.apply("tls.key"),
                        Lab.setting("CI_TOKEN"))
                .replace("\n", "\r\n"));
        Terminal terminal =
                new Terminal(folder).set("ARGOCD_CONFIG_DIR", ".").set("KUBECONFIG", Lab.setting("KUBECONFIG"));

        assertThat(plan(terminal, "").succeeded()).contains("/namespaces/argocd as admin");
        assertThat(plan(terminal.set("ARGOCD_CONTEXT", "guarded"), "-H X-Gate:open-sesame")
                        .succeeded())
                .contains("/cd as ci");
    }

    @Test
    void reachesArgoCdThroughKubernetes() throws IOException {
        try (var kubelet = new Kubelet()) {
            kubelet.run("a", Lab.setting("ARGOCD"));
            Terminal forwarded = new Terminal(folder)
                    .set("ARGOCD_AUTH_TOKEN", Lab.setting("CI_TOKEN"))
                    .set("ARGOCD_OPTS", "--port-forward-namespace " + kubelet.namespace());

            assertThat(plan(forwarded, "--kubeconfig " + Lab.setting("KUBECONFIG"))
                            .succeeded())
                    .contains(kubelet.namespace() + " as ci");
            assertThat(plan(forwarded, "--core --port-forward").errors())
                    .contains("--core cannot be used with --port-forward");
        }
        Terminal described = new Terminal(folder)
                .set("KUBE_HOST", Lab.setting("KUBERNETES"))
                .set("KUBE_TOKEN", Lab.setting("KUBERNETES_TOKEN"))
                .set("KUBE_CLUSTER_CA_CERT_DATA", Lab.certificate());

        assertThat(plan(described, "--core --argocd-namespace argocd").succeeded())
                .contains("/namespaces/argocd as admin");
    }

    @Test
    void sendsTheUserAgent() {
        String agent = Lab.unique("agent");

        plan(new Terminal(folder).connected(), "--user-agent " + agent).succeeded();

        assertThat(Lab.read("ingress.log")).contains("\"" + agent + "\"");
    }
}
