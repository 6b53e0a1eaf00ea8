package io.jenkins.plugins.gitopsapply.argocd.kind;

import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.cluster;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.login;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.repository;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.stored;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.template;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Versions of Argo CD that the lab lacks. A relay changes the real server's answers to what their source gives. */
class OtherVersionsTest {
    @AutoClose
    private final FaultyRelay relay = new FaultyRelay();

    private final ArgoCdConnection relayed = ManifestRun.connection(relay.url(), ManifestRun.token());
    private final String server = Declarations.newServer();
    private final String name = Lab.unique("version");
    private final ObjectNode config = (ObjectNode) Json.parse(login(Lab.setting("KUBERNETES_TOKEN")));

    OtherVersionsTest() throws IOException {}

    @AfterEach
    void unregister() {
        Declarations.remove(server);
    }

    @Test
    void aServerNameThatIsHiddenBefore34IsSavedAndItsChangeIsSeen() {
        config.withObjectProperty("tlsClientConfig").put("serverName", "localhost");

        before34("POST").apply().succeeded();

        assertThat(stored(server, "config")).contains("\"serverName\":\"localhost\"");
        assertThat(before34("GET").plan().succeeded().changed()).isFalse();
        config.withObjectProperty("tlsClientConfig").remove("serverName");
        assertThat(paths(before34("GET").plan())).containsExactly("/spec/config/tlsClientConfig/serverName");
    }

    @Test
    void theExecSettingsOf35AreSavedAndTheirChangeIsSeen() {
        ObjectNode exec = Declarations.execLogin(config).put("provideClusterInfo", true);
        exec.putObject("config").put("region", "north");
        describe(
                "v1alpha1ExecProviderConfig",
                "{provideClusterInfo: {type: boolean}, config: {$ref: '#/definitions/runtimeRawExtension'}}");

        declared().settle();

        exec.put("provideClusterInfo", false).withObjectProperty("config").put("private", false);
        assertThat(paths(declared().plan()))
                .containsExactly(
                        "/spec/config/execProviderConfig/config", "/spec/config/execProviderConfig/provideClusterInfo");
    }

    @Test
    void aTemplateOf35TakesTheAzureIdsAsItsSecretSpellsThem() {
        describe(
                "v1alpha1RepoCreds",
                "{azureServicePrincipalClientId: {type: string}, azureServicePrincipalTenantId: {type: string}}");
        Function<String, RunResult> plan = data -> ManifestRun.given(template(Lab.setting("GIT") + "/" + name, data))
                .through(relayed)
                .plan();

        assertThat(paths(plan.apply("azureServicePrincipalClientID: a, azureServicePrincipalTenantID: b")))
                .containsExactly(
                        "/spec/azureServicePrincipalClientId", "/spec/azureServicePrincipalTenantId", "/spec/url");
        assertThat(plan.apply("azureServicePrincipalClientID: a, azureServicePrincipalClientId: b")
                        .failure())
                .contains("azureServicePrincipalClientID", "Keep one");
    }

    @Test
    void theAzureIdsThat35ShowsOfARepositoryAreCompared() {
        String url = Declarations.newRepository();
        ManifestRun.given(repository(url, "")).apply().succeeded();
        describe("v1alpha1Repository", "{azureServicePrincipalClientId: {type: string}}");
        String listed = "\"repo\":\"" + url + "\"";
        relay.editAnswerTo(
                "GET /api/v1/repositories",
                answer -> answer.replace(listed, listed + ",\"azureServicePrincipalClientId\":\"old\""));

        RunResult plan = ManifestRun.given(repository(url, "azureServicePrincipalClientId: new"))
                .through(relayed)
                .plan();

        assertThat(paths(plan)).containsExactly("/spec/azureServicePrincipalClientId");
        Declarations.remove(url);
    }

    private ManifestRun declared() {
        return ManifestRun.given(cluster(server, name, "", config.toString())).through(relayed);
    }

    private ManifestRun before34(String method) {
        relay.editAnswerTo("GET /api/version", answer -> answer.replaceFirst("v3\\.[\\d.]+", "v3.3.6"));
        relay.editAnswerTo(method + " /api/v1/clusters", answer -> answer.replace(",\"serverName\":\"localhost\"", ""));
        return declared();
    }

    private void describe(String definition, String properties) {
        relay.editAnswerTo("GET /swagger.json", answer -> {
            JsonNode swagger = Json.parse(answer);
            swagger.withObject("/definitions/" + definition + "/properties")
                    .setAll((ObjectNode) Cluster.tree(properties));
            return swagger.toString();
        });
    }

    private static List<String> paths(RunResult plan) {
        return plan.succeeded().changes().get(0).fields().stream()
                .map(FieldChange::path)
                .toList();
    }
}
