package io.jenkins.plugins.gitopsapply.argocd.kind.repository;

import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.SECRET;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.repository;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.stored;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.template;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.kind.TrustMaterial;
import io.jenkins.plugins.gitopsapply.lab.ChartRepository;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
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
    void aHiddenPasswordIsAPlannedChangeThatIsWrittenOnlyIfItDiffersAndIsNeverErased() {
        String chart = "type: helm, name: charts, ";
        Function<String, ManifestRun> withPassword =
                password -> ManifestRun.given(repository(url, chart + "username: ci, password: '${P}'"))
                        .variables(Map.of(), Map.of("P", password));
        withPassword.apply(SECRET).apply().succeeded();
        String version = stored(url, "resourceVersion");

        RunResult plan = withPassword.apply("another").plan();
        assertThat(plan.succeeded().changed()).isTrue();
        assertThat(plan.console()).contains("Argo CD does not show its username, password");
        assertThat(withPassword.apply(SECRET).apply().console()).contains("already as declared");
        assertThat(stored(url, "resourceVersion")).isEqualTo(version);

        assertThat(withPassword.apply("mistyped").apply().failure()).contains("401");
        assertThat(stored(url, "password")).isEqualTo(SECRET);

        String next = "rotated \"secret\"";
        charts.require(next);
        RunResult rotated = withPassword.apply(next).apply();
        assertThat(rotated.succeeded().changed()).isTrue();
        assertThat(rotated.everything())
                .contains("Updated these hidden fields", ": password")
                .doesNotContain("rotated");
        assertThat(stored(url, "password")).isEqualTo(next);

        ManifestRun silent = ManifestRun.given(repository(url, "type: helm, name: renamed, username: ci"));
        assertThat(silent.unvalidated().apply().failure()).contains("an update would erase its password");
        charts.require("");
        assertThat(silent.apply().failure()).contains("an update would erase its password.");
        assertThat(stored(url, "password")).isEqualTo(next);

        ManifestRun.given(repository(url + ".GIT", "type: helm, name: renamed, username: '', password: ''"))
                .apply()
                .succeeded();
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
        ManifestRun.given(template, repository(prefix + "web", "type: helm, name: web"))
                .apply()
                .succeeded();
        ManifestRun.given(repository(prefix + "web", "type: helm, name: renamed"))
                .settle();
        assertThat(stored(prefix, "githubAppID")).isEqualTo("7");
        assertThat(stored(prefix + "web").get(0)).doesNotContainKeys("githubAppID", "password");

        ManifestRun.given(template(prefix + "team", "")).destroy().succeeded();
        ManifestRun rotated = ManifestRun.given(template.replace(SECRET, "another"));
        assertThat(rotated.plan().succeeded().summary()).isEqualTo("1 to update");
        rotated.apply().succeeded();
        assertThat(stored(prefix, "password")).isEqualTo("another");
        assertThat(ManifestRun.given(template(prefix, "username: other"))
                        .apply()
                        .failure())
                .contains("would erase its githubAppID, githubAppInstallationID, password");
    }

    @Test
    void aTemplatesExportKeepsWhatItLacksWhenAPasswordIsAdded() {
        String prefix = url + "/";
        ManifestRun.given(template(prefix, "type: helm, enableOCI: 'true', username: ci, password: old"))
                .apply()
                .succeeded();

        ManifestRun.given(exportWithPassword(prefix)).apply().succeeded();

        assertThat(stored(prefix))
                .singleElement()
                .satisfies(data -> assertThat(data)
                        .containsAllEntriesOf(Map.of("type", "helm", "enableOCI", "true", "password", SECRET)));
    }

    @Test
    void aTemplateThatKubectlMadeIsUpdatedInPlaceAndLosesNothingUnlessItIsAdopted() {
        String prefix = url + "/";
        Declarations.create(template(
                prefix, "type: oci, proxy: 'http://127.0.0.1:1', tlsClientCertKey: key, username: ci, password: old"));
        Lab.await(
                "it is not listed",
                () -> !ManifestRun.given(template(prefix, "username: ci"))
                        .plan()
                        .succeeded()
                        .changed());
        List<Map<String, String>> before = stored(prefix);
        ManifestRun rotated = ManifestRun.given(exportWithPassword(prefix));

        assertThat(rotated.plan().console()).contains("proxy", "tlsClientCertKey", "adopt");
        assertThat(rotated.apply().failure()).contains("would erase its proxy, tlsClientCertKey", "adopt");
        assertThat(stored(prefix)).isEqualTo(before);

        RunResult adopted = rotated.with(ApplyOptions.Switch.ADOPT).apply();

        adopted.succeeded();
        assertThat(adopted.console()).containsPattern("may be lost, .*proxy");
        assertThat(stored(prefix))
                .singleElement()
                .satisfies(data -> assertThat(data)
                        .containsAllEntriesOf(Map.of("type", "oci", "password", SECRET, "proxy", ""))
                        .containsEntry("uid", before.get(0).get("uid")));
        assertThat(ManifestRun.asAdmin("GET", "repocreds", null).findValuesAsText("url"))
                .filteredOn(listed -> listed.startsWith(url))
                .containsExactly(prefix);
    }

    private static String exportWithPassword(String prefix) {
        String yaml = ManifestRun.get("repocreds", List.of(prefix), null, true)
                .succeeded()
                .yaml();
        assertThat(ManifestRun.given(requireNonNull(yaml)).plan().succeeded().changed())
                .isFalse();
        return yaml.replace("stringData:\n", "stringData:\n  password: " + SECRET + "\n");
    }

    @Test
    void aHiddenSwitchOfARepositoryOutlastsAnUpdateThatLeavesItOut() {
        String git = Declarations.newRepository();
        ManifestRun.given(repository(git, "insecureOCIForceHttp: 'true'")).settle();
        String export = requireNonNull(
                ManifestRun.get("repo", List.of(git), null, true).succeeded().yaml());

        ManifestRun.given(export.replace("stringData:\n", "stringData:\n  name: renamed\n"))
                .settle();
        assertThat(stored(git, "insecureOCIForceHttp")).isEqualTo("true");

        ManifestRun.given(repository(git, "name: renamed")).settle();
        assertThat(stored(git, "insecureOCIForceHttp")).isEqualTo("false");
    }

    @Test
    void aProjectsRepositoryIsTestedBeforeItIsSaved() {
        String project = Lab.unique("tested");
        Function<String, ManifestRun> withPassword = password -> ManifestRun.given(repository(
                url, "type: helm, name: charts, project: " + project + ", username: ci, password: " + password));

        assertThat(withPassword.apply("mistyped").apply().failure()).contains("401", "credentials");
        assertThat(stored(url)).isEmpty();
        withPassword.apply(SECRET).apply().succeeded();
        assertThat(withPassword.apply("mistyped").apply().failure()).contains("401", "credentials");
        assertThat(stored(url, "password")).isEqualTo(SECRET);

        withPassword.apply("not-yet-valid").unvalidated().apply().succeeded();
        assertThat(stored(url, "password")).isEqualTo("not-yet-valid");
    }

    @Test
    void anUntrustedHostIsTriedAgainWhileTheRepoServerMayNotHaveItsNewKey() throws IOException {
        String hosts = Declarations.configMap(
                "argocd-ssh-known-hosts-cm",
                "ssh_known_hosts",
                Lab.unique("late") + ".example.com " + TrustMaterial.hostKey(4));
        String git = Declarations.newRepository();
        try (var relay = new FaultyRelay()) {
            relay.answer(
                    "POST /api/v1/repositories",
                    500,
                    "{\"code\": 2, \"message\": \"ssh: handshake failed: knownhosts: key is unknown\"}");

            ManifestRun.given(hosts, repository(git, ""))
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .apply()
                    .succeeded();

            assertThat(relay.requests())
                    .filteredOn("POST /api/v1/repositories"::equals)
                    .hasSize(2);
        }
        assertThat(stored(git)).hasSize(1);
    }

    @Test
    void theExportsOfUrlsThatDifferInPunctuationHaveNamesOfTheirOwn() {
        List<String> urls = List.of(url + "/a-b", url + "/a/b", url + "/" + "c".repeat(300));
        ManifestRun.given(urls.stream()
                        .map(each -> template(each, "username: ci"))
                        .toArray(String[]::new))
                .settle();

        Report export = ManifestRun.get("repocreds", urls, null, true).succeeded();

        assertThat(export.objects())
                .extracting(secret -> Json.text(secret, "/metadata/name"))
                .doesNotHaveDuplicates();
        Program.run(requireNonNull(export.yaml()), "kubectl", "apply", "--dry-run=server", "--filename=-")
                .succeeded();
    }

    @Test
    void gpgKeysAreExportedAsOneConfigMap() {
        List<TrustMaterial.Keyring> keys = List.of(new TrustMaterial.Keyring(), new TrustMaterial.Keyring());
        List<String> ids = keys.stream().map(TrustMaterial.Keyring::id).toList();
        ManifestRun.given(keys.stream()
                        .map(key -> Declarations.configMap("argocd-gpg-keys-cm", key.id(), key.expiringIn("1y")))
                        .toArray(String[]::new))
                .apply()
                .succeeded();

        Report export = ManifestRun.get("gpg", ids, null, true).succeeded();

        assertThat(export.objects())
                .singleElement()
                .satisfies(map -> assertThat(Json.keys(map.path("data"))).isEqualTo(ids));
        assertThat(ManifestRun.given(requireNonNull(export.yaml()))
                        .destroy()
                        .succeeded()
                        .summary())
                .isEqualTo("2 to delete");
    }

    @Test
    void aListOfGpgKeysThatAnotherRequestDisturbedIsReadAgain() throws IOException {
        var keyring = new TrustMaterial.Keyring();
        try (var relay = new FaultyRelay()) {
            relay.answer("GET /api/v1/gpgkeys", 500, """
                    {"code": 2, "message": "key parsed for entry with key ID '01A494BD000F3344' had different key ID '58145A24321846FB'"}""");

            RunResult plan = ManifestRun.given(
                            Declarations.configMap("argocd-gpg-keys-cm", keyring.id(), keyring.expiringIn("1w")))
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .plan();

            assertThat(plan.succeeded().summary()).isEqualTo("1 to create");
        }
    }

    @Test
    void oneUrlInTwoProjectsIsTwoRepositories() {
        String a = Lab.unique("a");
        String b = Lab.unique("b");
        String inA = repository(url, "project: " + a + ", username: ci, password: secret-of-a");
        String inB = repository(url, "project: " + b + ", username: ci, password: secret-of-b");
        ManifestRun.given(inA, inB, Manifests.project(a, ""), Manifests.project(b, ""))
                .unvalidated()
                .apply()
                .succeeded();

        ManifestRun.given(inA.replace("secret-of-a", "rotated-a"))
                .unvalidated()
                .apply()
                .succeeded();
        assertThat(stored(url))
                .extracting(data -> data.get("password"))
                .containsExactlyInAnyOrder("rotated-a", "secret-of-b");
        ManifestRun.given(inA, repository(url, "")).destroy().succeeded();
        assertThat(stored(url, "project")).isEqualTo(b);
    }

    @Test
    void oneThatWasRemovedIsCreatedAgainButATrueDenialFails() {
        String git = Declarations.newRepository();
        ManifestRun manifestRun = ManifestRun.given(repository(git, ""));
        manifestRun.apply().succeeded();
        ManifestRun.asAdmin("DELETE", "repositories/" + URLEncoder.encode(git, UTF_8), "{}");

        ArgoCdConnection viewer = ManifestRun.connection(new ArgoCdLogin.TokenLogin(Lab.setting("VIEWER_TOKEN")));
        assertThat(ManifestRun.given(repository(git, ""))
                        .through(viewer)
                        .apply()
                        .failure())
                .contains("permission denied", "RBAC");
        assertThat(manifestRun.apply().succeeded().summary()).isEqualTo("1 to create");
        assertThat(stored(git)).hasSize(1);

        String project = Lab.unique("blind");
        String scoped = "ssh://git@127.0.0.1:1";
        ManifestRun.given(Manifests.project(
                        project,
                        "roles: [{name: ci, policies: ['p, proj:%1$s:ci, repositories, get, %1$s/*1, allow']}]"
                                .formatted(project)))
                .apply()
                .succeeded();
        String token =
                Json.text(ManifestRun.asAdmin("POST", "projects/" + project + "/roles/ci/token", "{}"), "/token");
        assertThat(manifestRun
                        .through(ManifestRun.connection(new ArgoCdLogin.TokenLogin(token)))
                        .plan()
                        .failure())
                .contains("may not exist, or may be hidden", "repositories, get, " + git);
        RunResult visible = ManifestRun.given(repository(scoped, "project: " + project))
                .through(ManifestRun.connection(new ArgoCdLogin.TokenLogin(token)))
                .plan();
        assertThat(visible.succeeded().summary()).isEqualTo("1 to create");
    }

    @Test
    void aRenewedCertificateReachesTheServerAndHostKeysDoNotOverwriteEachOther() {
        String host = Lab.unique("git") + ".example.com";
        UnaryOperator<String> certificate = pem -> Declarations.configMap("argocd-tls-certs-cm", host, pem);
        String hosts = Declarations.configMap(
                "argocd-ssh-known-hosts-cm",
                "ssh_known_hosts",
                "# comment\r\n" + host + ",a." + host + ",b." + host + " " + TrustMaterial.hostKey(3) + " note\r\n");
        assertThat(ManifestRun.given(certificate.apply(TrustMaterial.certificate("/CN=git")), hosts)
                        .settle()
                        .summary())
                .isEqualTo("4 to create");

        String renewed = TrustMaterial.certificate("/CN=git");
        ManifestRun renewal = ManifestRun.given(certificate.apply(renewed));
        assertThat(renewal.plan().succeeded().summary()).isEqualTo("1 to update");
        assertThat(renewal.settle().summary()).isEqualTo("1 to update");
        RunResult viewed = renewal.through(
                        ManifestRun.connection(new ArgoCdLogin.TokenLogin(Lab.setting("VIEWER_TOKEN"))))
                .plan();
        assertThat(viewed.succeeded().changed()).isTrue();
        assertThat(viewed.console()).contains("certificates, create");
        assertThat(Cluster.get("configmaps", "argocd", "argocd-tls-certs-cm")
                        .path("data")
                        .path(host)
                        .asText())
                .isEqualTo(renewed);
    }
}
