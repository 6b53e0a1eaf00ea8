package io.jenkins.plugins.gitopsapply.argocd.kind;

import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.SECRET;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.repository;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.stored;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.template;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Argo;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Login;
import io.jenkins.plugins.gitopsapply.lab.ChartRepository;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Result;
import java.net.URLEncoder;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RepositoryTest {
    @AutoClose
    private final ChartRepository charts = new ChartRepository(SECRET);

    private final String url = charts.newUrl();

    @Test
    void aHiddenPasswordIsNoDiffYetIsRotatedAndNeverBlanked() {
        String chart = "type: helm, name: charts, ";
        Function<String, Argo> withPassword =
                password -> Argo.given(repository(url, chart + "username: ci, password: '${P}'"))
                        .variables(Map.of(), Map.of("P", password));
        withPassword.apply(SECRET).settle();
        assertThat(withPassword.apply(SECRET).apply().console()).doesNotContain("Updated");
        assertThat(withPassword.apply("mistyped").apply().failure()).contains("401");
        assertThat(stored(url, "password")).isEqualTo(SECRET);

        String next = "rotated \"secret\"";
        charts.require(next);
        Result rotated = withPassword.apply(next).apply();
        assertThat(rotated.succeeded().changed()).isFalse();
        assertThat(rotated.everything())
                .contains("Updated what Argo CD hides", ": password")
                .doesNotContain("rotated");
        assertThat(stored(url, "password")).isEqualTo(next);

        Argo silent = Argo.given(repository(url, "type: helm, name: renamed, username: ci"));
        assertThat(silent.unvalidated().apply().failure()).contains("an update would blank its password");
        charts.require("");
        assertThat(silent.apply().failure()).contains("an update would blank its password.");
        assertThat(stored(url, "password")).isEqualTo(next);

        Argo.given(repository(url + ".GIT", "type: helm, name: renamed, username: '', password: ''"))
                .settle();
        assertThat(stored(url))
                .singleElement()
                .satisfies(data ->
                        assertThat(data).containsEntry("name", "renamed").doesNotContainValue(next));
    }

    @Test
    void whatItInheritsFromATemplateIsNoDiff() {
        String prefix = url + "/";
        String template =
                template(prefix, "githubAppID: 7, githubAppInstallationID: 8, username: ci, password: " + SECRET);
        Argo.given(template, repository(prefix + "web", "type: helm, name: web"))
                .settle();
        Argo.given(repository(prefix + "web", "type: helm, name: renamed")).settle();
        assertThat(stored(prefix, "githubAppID")).isEqualTo("7");
        assertThat(stored(prefix + "web").get(0)).doesNotContainKeys("githubAppID", "password");

        Argo.given(template(prefix + "team", "")).destroy().succeeded();
        Argo.given(template.replace(SECRET, "another")).apply().succeeded();
        assertThat(stored(prefix, "password")).isEqualTo("another");
        assertThat(Argo.given(template(prefix, "username: other")).apply().failure())
                .contains("would blank its password");
    }

    @Test
    void aTemplateThatKubectlMadeIsNotDoubled() {
        String prefix = url + "/";
        Cluster.create(
                "secrets",
                "argocd",
                template(prefix, "username: ci, password: old").replace("any", Lab.unique("made")));
        Argo rotated = Argo.given(template(prefix, "username: ci, password: " + SECRET));
        Lab.await("it is not listed", () -> !rotated.plan().succeeded().changed());

        rotated.settle();
        assertThat(stored(prefix, "password")).isEqualTo(SECRET);
    }

    @Test
    void oneUrlInTwoProjectsIsTwoRepositories() {
        String a = Lab.unique("a");
        String b = Lab.unique("b");
        String inA = repository(url, "project: " + a + ", username: ci, password: secret-of-a");
        String inB = repository(url, "project: " + b + ", username: ci, password: secret-of-b");
        Argo.given(inA, inB, Manifests.project(a, ""), Manifests.project(b, "")).settle();

        Argo.given(inA.replace("secret-of-a", "rotated-a")).apply().succeeded();
        assertThat(stored(url))
                .extracting(data -> data.get("password"))
                .containsExactlyInAnyOrder("rotated-a", "secret-of-b");
        Argo.given(inA, repository(url, "")).destroy().succeeded();
        assertThat(stored(url, "project")).isEqualTo(b);
    }

    @Test
    void oneThatWasRemovedIsCreatedAgainButATrueDenialFails() {
        String git = Declarations.newRepository();
        Argo argo = Argo.given(repository(git, ""));
        argo.apply().succeeded();
        Argo.asAdmin("DELETE", "repositories/" + URLEncoder.encode(git, UTF_8), "{}");

        Connection viewer = Argo.connection(new Login.Token(Lab.setting("VIEWER_TOKEN")));
        assertThat(Argo.given(repository(git, "")).through(viewer).apply().failure())
                .contains("permission denied", "RBAC");
        assertThat(argo.apply().succeeded().summary()).isEqualTo("1 to create");
        assertThat(stored(git)).hasSize(1);

        assumeTrue(Argo.atLeast(3, 1), "Argo CD 2.12 cannot be asked about the rights to a URL.");
        String project = Lab.unique("blind");
        String scoped = "ssh://git@127.0.0.1:1";
        Argo.given(Manifests.project(
                        project,
                        "roles: [{name: ci, policies: ['p, proj:%1$s:ci, repositories, get, %1$s/*1, allow']}]"
                                .formatted(project)))
                .apply()
                .succeeded();
        String token = Json.text(Argo.asAdmin("POST", "projects/" + project + "/roles/ci/token", "{}"), "/token");
        assertThat(argo.through(Argo.connection(new Login.Token(token))).plan().failure())
                .contains("may be absent or only hidden", "repositories, get, " + git);
        Result visible = Argo.given(repository(scoped, "project: " + project))
                .through(Argo.connection(new Login.Token(token)))
                .plan();
        assertThat(visible.succeeded().summary()).isEqualTo("1 to create");
    }

    @Test
    void aRenewedCertificateReachesTheServerAndHostKeysDoNotCrowdEachOtherOut() {
        String host = Lab.unique("git") + ".example.com";
        UnaryOperator<String> certificate = pem -> Declarations.configMap("argocd-tls-certs-cm", host, pem);
        String hosts = Declarations.configMap(
                "argocd-ssh-known-hosts-cm",
                "ssh_known_hosts",
                "# comment\r\n" + host + ",a." + host + ",b." + host + " " + TrustMaterial.hostKey(3) + " note\r\n");
        assertThat(Argo.given(certificate.apply(TrustMaterial.certificate("/CN=git")), hosts)
                        .settle()
                        .summary())
                .isEqualTo("4 to create");

        String renewed = TrustMaterial.certificate("/CN=git");
        assertThat(Argo.given(certificate.apply(renewed)).apply().console()).contains("Updated what Argo CD hides");
        assertThat(Cluster.get("configmaps", "argocd", "argocd-tls-certs-cm")
                        .path("data")
                        .path(host)
                        .asText())
                .isEqualTo(renewed);
    }
}
