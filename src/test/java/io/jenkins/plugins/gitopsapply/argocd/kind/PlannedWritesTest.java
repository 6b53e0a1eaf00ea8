package io.jenkins.plugins.gitopsapply.argocd.kind;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Argo;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.Login;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Repository;
import io.jenkins.plugins.gitopsapply.lab.Result;
import io.jenkins.plugins.gitopsapply.plan.Field;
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
        return Ownership.ownerOf(Cluster.get(plural, "argocd", name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"applications", "appprojects", "applicationsets"})
    void anUnchangedObjectIsNotWritten(String plural) throws IOException {
        Cluster.create(plural, "argocd", manifest(plural));
        Argo argo = Argo.given(manifest(plural));
        if (plural.equals("applicationsets")) {
            Lab.await(
                    "the child is not listed",
                    () -> Argo.asAdmin("GET", "applications?name=" + name + "-web", null)
                            .hasNonNull("items"));
            argo.with(Settings.Switch.WAIT);
        }
        try (var relay = new FaultyRelay()) {
            Report report = argo.through(Argo.connection(relay.url(), Argo.token()))
                    .apply()
                    .succeeded();

            assertThat(report.changed()).isFalse();
            assertThat(relay.requests())
                    .allMatch(request -> request.startsWith("GET") || request.endsWith("/generate"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"applications", "appprojects", "applicationsets"})
    void aChangeOfOwnerIsAChangeAndAnOwnerCanLetGo(String plural) {
        Function<String, Argo> as =
                owner -> Argo.given(manifest(plural)).unvalidated().owner(name + owner);
        as.apply("-platform").apply().succeeded();
        Report empty = as.apply("-platform").plan().succeeded();

        Argo adopting = as.apply("-pay").with(Settings.Switch.ADOPT);
        Report plan = adopting.plan().succeeded();
        assertThat(plan.changes().get(0).fields())
                .contains(new Field("/owner", TextNode.valueOf(name + "-platform"), TextNode.valueOf(name + "-pay")));
        assertThat(adopting.expecting(empty).apply().failure()).contains("no longer the one that was approved");
        assertThat(owner(plural)).contains(name + "-platform");
        as.apply("-pay").with(Settings.Switch.ADOPT).settle();
        assertThat(owner(plural)).contains(name + "-pay");

        assertThat(as.apply("-platform")
                        .with(Settings.Switch.RELEASE_OWNERSHIP)
                        .apply()
                        .failure())
                .contains("-pay\" holds it");
        assertThat(as.apply("-pay")
                        .with(Settings.Switch.RELEASE_OWNERSHIP)
                        .settle()
                        .summary())
                .isEqualTo("1 to update");
        assertThat(owner(plural)).isEmpty();
    }

    @Test
    void markingAValueAsSecretIsAChange() {
        String manifest = Manifests.application(name, "", "helm: {parameters: [{name: db, value: '${DB}'}]}", "");
        Argo.given(manifest)
                .unvalidated()
                .variables(Map.of("DB", "soon-a-secret"), Map.of())
                .apply()
                .succeeded();

        Report report = Argo.given(manifest)
                .unvalidated()
                .variables(Map.of(), Map.of("DB", "soon-a-secret"))
                .settle();

        assertThat(report.summary()).isEqualTo("1 to update");
        assertThat(Argo.get("app", List.of(name), null, false).everything()).doesNotContain("soon-a-secret");
    }

    @Test
    void aWaitHasAnUnchangedSetRunItsGeneratorsWhenTheyFindSomethingNew() {
        var repository = new Repository();
        repository.commit(Map.of("one/set.json", "{\"id\": \"one\"}"));
        Argo argo = Argo.given(Declarations.setOf(
                        name,
                        "git: {repoURL: '%s', revision: main, files: [{path: '*/set.json'}]}"
                                .formatted(repository.url()),
                        "project: default, source: {" + Manifests.nowhere() + "}, " + Manifests.destination("default")))
                .with(Settings.Switch.WAIT);
        argo.apply().succeeded();
        repository.commit(Map.of("two/set.json", "{\"id\": \"two\"}"));

        assertThat(argo.apply().succeeded().effective().get(0).notes())
                .contains("Creates Application \"" + name + "-two\".");
        assertThat(Cluster.application(name + "-two").isObject()).isTrue();
    }

    @Test
    void aSetWithATemplatedProjectIsAdoptedAsItIsAndChangedOnlyInCoreMode() {
        String manifest = Declarations.set(name, "'{{id}}'", "default");
        Cluster.create("applicationsets", "argocd", manifest);
        Cluster.await("applications", "argocd", name + "-default");

        Result adopted =
                Argo.given(manifest).owner(name).with(Settings.Switch.WAIT).apply();
        assertThat(adopted.succeeded().changed()).isFalse();
        assertThat(adopted.console()).contains("no owner is recorded");

        Argo changed = Argo.given(manifest.replace("path: app", "path: other")).owner(name);
        assertThat(changed.plan().failure()).contains("is a template", "Use core mode");
        changed.through(Installations.core(Installations.administrator(), "argocd"))
                .settle();
        assertThat(owner("applicationsets")).contains(name);
        assertThat(Argo.given(manifest).owner(name).destroy().console())
                .contains("Deletes Application \"" + name + "-default\"");
    }

    @Test
    void aNameThatAnotherProjectHasIsNamedAsTheLikelyCause() {
        Cluster.create("applications", "argocd", Manifests.application(name, "", "", "project: default"));
        Argo.given(Manifests.project(
                        name,
                        Manifests.OPEN_PROJECT
                                + ", roles: [{name: ci, policies: ['p, proj:%1$s:ci, applications, *, %1$s/*, allow']}]"
                                        .formatted(name)))
                .apply()
                .succeeded();
        var token = new Login.Token(
                Json.text(Argo.asAdmin("POST", "projects/" + name + "/roles/ci/token", "{}"), "/token"));

        String failure = Argo.given(Manifests.application(name, "", "", "project: " + name))
                .unvalidated()
                .through(Argo.connection(token))
                .apply()
                .failure();

        assertThat(failure).startsWith("The name of Application \"" + name + "\" may be taken in another project");
    }
}
