package io.jenkins.plugins.gitopsapply.argocd.kind;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.LabRepository;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An apply writes what its plan showed, and nothing else. */
class PlannedWritesTest {
    private final String name = Lab.unique("planned");

    private String manifest(String plural) {
        return switch (plural) {
            case "applications" -> Manifests.application(name, "labels: {team: a}", "", "project: default");
            case "appprojects" -> Manifests.project(name, Manifests.OPEN_PROJECT);
            default -> Declarations.set(name, "default", "web");
        };
    }

    private Optional<String> owner(String plural) {
        return OwnershipRecord.ownerOf(Cluster.get(plural, "argocd", name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"applications", "appprojects", "applicationsets"})
    void anUnchangedObjectIsNotWritten(String plural) throws IOException {
        Cluster.create(plural, "argocd", manifest(plural));
        ManifestRun manifestRun = ManifestRun.given(manifest(plural));
        if (plural.equals("applicationsets")) {
            Lab.await(
                    "the child is not listed",
                    () -> ManifestRun.asAdmin("GET", "applications?name=" + name + "-web", null)
                            .hasNonNull("items"));
            manifestRun.with(DeployOption.WAIT);
        }
        try (var relay = new FaultyRelay()) {
            Report report = manifestRun
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .apply()
                    .succeeded();

            assertThat(report.changed()).isFalse();
            assertThat(relay.requests())
                    .allMatch(request -> request.startsWith("GET") || request.endsWith("/generate"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"applications", "appprojects", "applicationsets"})
    void aChangeOfOwnerIsAChangeAndAnOwnerCanReleaseAnObject(String plural) {
        Function<String, ManifestRun> as =
                owner -> ManifestRun.given(manifest(plural)).unvalidated().owner(name + owner);
        as.apply("-platform").apply().succeeded();
        Report empty = as.apply("-platform").plan().succeeded();

        ManifestRun adopting = as.apply("-pay").with(ApplyOptions.Switch.ADOPT);
        Report plan = adopting.plan().succeeded();
        assertThat(plan.changes().get(0).fields())
                .contains(new FieldChange(
                        "/owner", TextNode.valueOf(name + "-platform"), TextNode.valueOf(name + "-pay")));
        assertThat(adopting.expecting(empty).apply().failure()).contains("no longer the one that was approved");
        assertThat(owner(plural)).contains(name + "-platform");
        as.apply("-pay").with(ApplyOptions.Switch.ADOPT).settle();
        assertThat(owner(plural)).contains(name + "-pay");

        assertThat(as.apply("-platform")
                        .with(ApplyOptions.Switch.RELEASE_OWNERSHIP)
                        .apply()
                        .failure())
                .contains("belongs to the owner \"" + name + "-pay\"");
        assertThat(as.apply("-pay")
                        .with(ApplyOptions.Switch.RELEASE_OWNERSHIP)
                        .settle()
                        .summary())
                .isEqualTo("1 to update");
        assertThat(owner(plural)).isEmpty();
    }

    @Test
    void markingAValueAsSecretIsAChange() {
        String manifest = Manifests.application(name, "", "helm: {parameters: [{name: db, value: '${DB}'}]}", "");
        ManifestRun.given(manifest)
                .unvalidated()
                .variables(Map.of("DB", "soon-a-secret"), Map.of())
                .apply()
                .succeeded();

        Report report = ManifestRun.given(manifest)
                .unvalidated()
                .variables(Map.of(), Map.of("DB", "soon-a-secret"))
                .settle();

        assertThat(report.summary()).isEqualTo("1 to update");
        assertThat(ManifestRun.get("app", List.of(name), null, false).everything())
                .doesNotContain("soon-a-secret");
    }

    @Test
    void aWaitHasAnUnchangedSetRunItsGeneratorsWhenTheyFindSomethingNew() {
        var repository = new LabRepository();
        repository.commit(Map.of("one/set.json", "{\"id\": \"one\"}"));
        ManifestRun manifestRun = ManifestRun.given(Declarations.setOf(
                        name,
                        "git: {repoURL: '%s', revision: main, files: [{path: '*/set.json'}]}"
                                .formatted(repository.url()),
                        "project: default, source: {" + Manifests.nowhere() + "}, " + Manifests.destination("default")))
                .with(DeployOption.WAIT);
        manifestRun.apply().succeeded();
        repository.commit(Map.of("two/set.json", "{\"id\": \"two\"}"));

        assertThat(manifestRun.apply().succeeded().effective().get(0).notes())
                .contains("Creates Application \"" + name + "-two\".");
        assertThat(Cluster.application(name + "-two").isObject()).isTrue();
    }

    @Test
    void aSetWithATemplatedProjectIsAdoptedAsItIsAndChangedOnlyInCoreMode() {
        String manifest = Declarations.set(name, "'{{id}}'", "default");
        Cluster.create("applicationsets", "argocd", manifest);
        Cluster.await("applications", "argocd", name + "-default");

        RunResult adopted =
                ManifestRun.given(manifest).owner(name).with(DeployOption.WAIT).apply();
        assertThat(adopted.succeeded().changed()).isFalse();
        assertThat(adopted.console()).contains("no owner is recorded");

        ManifestRun changed =
                ManifestRun.given(manifest.replace("path: app", "path: other")).owner(name);
        assertThat(changed.plan().failure()).contains("is a template", "Use `core`");
        changed.through(Installations.core(Installations.administrator(), "argocd"))
                .settle();
        assertThat(owner("applicationsets")).contains(name);
        assertThat(ManifestRun.given(manifest).owner(name).destroy().console())
                .contains("Deletes Application \"" + name + "-default\"");
    }

    @Test
    void aNameThatAnotherProjectHasIsNamedAsTheLikelyCause() {
        Cluster.create("applications", "argocd", Manifests.application(name, "", "", "project: default"));
        ManifestRun.given(Manifests.project(
                        name,
                        Manifests.OPEN_PROJECT
                                + ", roles: [{name: ci, policies: ['p, proj:%1$s:ci, applications, *, %1$s/*, allow']}]"
                                        .formatted(name)))
                .apply()
                .succeeded();
        var token = new ArgoCdLogin.TokenLogin(
                Json.text(ManifestRun.asAdmin("POST", "projects/" + name + "/roles/ci/token", "{}"), "/token"));

        String failure = ManifestRun.given(Manifests.application(name, "", "", "project: " + name))
                .unvalidated()
                .through(ManifestRun.connection(token))
                .apply()
                .failure();

        assertThat(failure).startsWith("The name of Application \"" + name + "\" may be taken in another project");
    }
}
