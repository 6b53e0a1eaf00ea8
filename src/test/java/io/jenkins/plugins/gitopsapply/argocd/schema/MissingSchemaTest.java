package io.jenkins.plugins.gitopsapply.argocd.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** With {@code --disable-swagger-ui}, Argo CD's file server answers for /swagger.json. The relay plays that answer. */
class MissingSchemaTest {
    @AutoClose
    private final FaultyRelay relay = new FaultyRelay();

    private final String name = Lab.unique("unchecked");

    MissingSchemaTest() throws IOException {}

    private RunResult run(ManifestRun manifestRun, RunAction action) {
        relay.answer("GET /swagger.json", 404, "404 page not found\n");
        return manifestRun
                .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                .run(action);
    }

    @Test
    void goesOnWithAWarningAndStillGivesVariablesAndNumbersTheirTypes() {
        ManifestRun manifestRun = ManifestRun.given(Manifests.application(
                        name,
                        "labels: {limit: '${N}', version: 1.10}",
                        "targetRevision: 1.10, helm: {parameters: [{name: a, value: 7}, {name: b, value: '${N}'}],"
                                + " skipCrds: '${YES}', valuesObject: {limit: '${N}', name: 3, gone: null}}",
                        "revisionHistoryLimit: '${N}', syncPolicy: null"))
                .variables(Map.of("N", "4", "YES", "true"), Map.of())
                .ignoring("/spec/source/helm/parameters[name=a]")
                .unvalidated();

        Report applied = run(manifestRun, RunAction.APPLY).succeeded();

        assertThat(applied.warnings()).singleElement().asString().contains("/swagger.json", "not checked");
        JsonNode live = Cluster.application(name);
        assertThat(live.at("/metadata/labels")).isEqualTo(Cluster.tree("{limit: '4', version: '1.10'}"));
        assertThat(live.at("/spec/revisionHistoryLimit").numberValue()).isEqualTo(4);
        assertThat(live.at("/spec/source/targetRevision").textValue()).isEqualTo("1.10");
        assertThat(live.at("/spec/source/helm"))
                .isEqualTo(Cluster.tree("{parameters: [{name: a, value: '7'}, {name: b, value: '4'}], skipCrds: true,"
                        + " valuesObject: {limit: '4', name: 3, gone: null}}"));
        assertThat(run(manifestRun, RunAction.PLAN).succeeded().changed()).isFalse();
        assertThat(run(manifestRun, RunAction.DESTROY).succeeded().warnings()).isEmpty();
    }

    @Test
    void plansTheOtherKindsAsItDoesWithTheSchema() {
        ManifestRun manifestRun = ManifestRun.given(
                        Manifests.project(name, "description: 2024, orphanedResources: {warn: '${NO}'}"),
                        Declarations.set(name, "default", "a", "1"),
                        Declarations.repository(Declarations.newRepository(), "name: 12, enableLfs: 'true'"),
                        Declarations.template(
                                Lab.setting("GITEA") + "/" + name, "githubAppID: '7', enableOCI: '${NO}'"),
                        Declarations.secret(
                                "cluster",
                                "",
                                "server: '" + Declarations.newServer() + "', name: " + name
                                        + ", shard: '1', config: '{\"tlsClientConfig\": {\"insecure\": true}}'"))
                .variables(Map.of("NO", "false"), Map.of());

        Report unchecked = run(manifestRun, RunAction.PLAN).succeeded();
        Report checked = manifestRun.plan().succeeded();

        assertThat(checked.warnings()).isEmpty();
        assertThat(unchecked.changes()).hasSize(5).isEqualTo(checked.changes());
    }

    @Test
    void aFieldThatTheServerDropsFailsTheApply() {
        ManifestRun manifestRun = ManifestRun.given(Manifests.project(name, "descriptoin: misspelt"));

        assertThat(run(manifestRun, RunAction.APPLY).failure()).contains("not as it was sent", "descriptoin");
    }

    @Test
    void badInputIsStillRefusedWithItsLines() throws IOException {
        String problems = Files.readString(Path.of("src/test/resources/manifests/problems.yaml"));

        assertThat(run(ManifestRun.given(problems.replace("GOOD", name)), RunAction.APPLY)
                        .failure())
                .contains("in.yaml:7: ", "metadata.name is blank", "must be text, but is a boolean");
        assertThat(Cluster.project(name).isMissingNode()).isTrue();
    }

    @Test
    void knowsTheTypeOfEveryFieldThatTheServerDescribes() {
        Schema published;
        try (var log = new RunLog(line -> {})) {
            var client = new ArgoCdClient(
                    ManifestRun.connection(ManifestRun.token()),
                    RunContext.starting(RunOptions.of(RunAction.PLAN, Duration.ofMinutes(2)), log));
            published = Schema.of(client, client.connect());
        }
        var wrong = new ArrayList<String>();
        for (String kind : List.of("Application", "ApplicationSet", "AppProject")) {
            compare(
                    kind,
                    published.type("v1alpha1" + kind).child("spec").orElseThrow(),
                    Schema.assumed().type("v1alpha1" + kind).child("spec").orElseThrow(),
                    wrong);
        }
        for (String kind : List.of("Cluster", "Repository", "RepoCreds")) {
            compare(kind, published.type("v1alpha1" + kind), Schema.assumed().type("v1alpha1" + kind), wrong);
        }
        assertThat(wrong).isEmpty();
    }

    private static void compare(String path, SchemaType real, SchemaType assumed, List<String> wrong) {
        boolean same = switch (real.shape()) {
            case STRING -> assumed.holdsText();
            case INTEGER, BOOLEAN -> assumed.shape() == real.shape();
            // The schema does not describe a matrix or merge generator inside another, whose fields are known all the
            // same.
            case ANY ->
                (assumed.shape() == SchemaType.Shape.ANY && !assumed.unchecked()) || path.matches(".*/(matrix|merge)");
            case OBJECT, MAP, LIST -> {
                List<String> keys = switch (real.shape()) {
                    case LIST -> List.of("");
                    case MAP -> List.of("prune");
                    default -> real.fields();
                };
                keys.stream()
                        .filter(key ->
                                !(path + "/" + key).matches("\\w+/(repo|connectionState|inheritedCreds)|Cluster/info"))
                        .forEach(key -> assumed.child(key)
                                .ifPresentOrElse(
                                        child -> compare(
                                                path + "/" + key,
                                                real.child(key).orElseThrow(),
                                                child,
                                                wrong),
                                        () -> wrong.add(path + "/" + key)));
                yield true;
            }
        };
        if (!same) {
            wrong.add(path);
        }
    }
}
