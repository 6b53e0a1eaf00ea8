package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationConditions;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.LabRepository;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each prediction is compared with what Argo CD then does. */
class FailurePredictionTest {
    private static final String IN_CLUSTER = "server: 'https://kubernetes.default.svc'";
    private static final String ANY_SOURCE = "sourceRepos: ['*']";
    private static final String ANY_DESTINATION = "destinations: [{server: '*', namespace: '*'}]";

    private final String name = Lab.unique("predicted");

    private static String application(String name, String project, String source, String destination) {
        return Manifests.object(
                "Application",
                name,
                "",
                "project: %s, source: {%s}, destination: {%s}".formatted(project, source, destination));
    }

    private static String application(String name, String project, String source) {
        return application(name, project, source, IN_CLUSTER + ", namespace: shop");
    }

    private static List<String> warnings(ManifestRun run) {
        return run.plan().succeeded().warnings();
    }

    private static List<String> warned(List<String> warnings) {
        return warnings.stream()
                .map(warning -> warning.replaceFirst(".*?Application \"([^\"]+)\".*", "$1"))
                .distinct()
                .toList();
    }

    /** Sends each to Argo CD, and names those that it refuses. */
    private static List<String> refused(List<String> applications, boolean validate) {
        return applications.stream()
                .map(Cluster::tree)
                .filter(tree -> !ManifestRun.call(
                                Lab.setting("CI_TOKEN"), "POST", "applications?validate=" + validate, tree.toString())
                        .successful())
                .map(tree -> Json.text(tree, "/metadata/name"))
                .toList();
    }

    private static void remove(List<String> applications) {
        ManifestRun.given(applications.toArray(String[]::new)).destroy().succeeded();
    }

    @Test
    void projectsAreJudgedAsArgoCdDoesAndAsTheRunLeavesThem() {
        String git = Lab.setting("GIT");
        List<String> rules = List.of(
                "sourceRepos: ['" + git + "/*'], " + ANY_DESTINATION,
                "sourceRepos: ['" + git.toUpperCase(Locale.ROOT) + "/**.git'], " + ANY_DESTINATION,
                "sourceRepos: ['!" + git + "/team/[m-o]on?'], " + ANY_DESTINATION,
                "sourceRepos: ['" + git + "/{team,other}/none'], " + ANY_DESTINATION,
                ANY_SOURCE + ", destinations: [{name: 'in-*', namespace: '{shop,pay}-*'}]",
                ANY_SOURCE + ", destinations: [{server: '*', namespace: '!kube-*'}, {server: '*', namespace: '*'}]",
                ANY_SOURCE
                        + ", destinations: [{server: '!https://kubernetes.*', namespace: 'shop-*'}, {name: '*', namespace: '*'}]",
                Manifests.OPEN_PROJECT + ", permitOnlyProjectScopedClusters: true");
        var projects = new ArrayList<String>();
        var applications = new ArrayList<String>();
        for (int i = 0; i < rules.size(); i++) {
            String project = name + "-" + i;
            projects.add(Manifests.project(project, rules.get(i)));
            applications.add(
                    application(project + "a", project, Manifests.nowhere(), IN_CLUSTER + ", namespace: shop-1"));
            applications.add(application(
                    project + "b",
                    project,
                    "repoURL: '" + git + "/team/none.git', path: app",
                    "name: in-cluster, namespace: kube-x"));
        }
        String team = Cluster.newNamespace("team");
        projects.add(Manifests.project(name + "-8", Manifests.OPEN_PROJECT + ", sourceNamespaces: ['/^team-.*$/']"));
        projects.add(Manifests.project(name + "-9", Manifests.OPEN_PROJECT + ", sourceNamespaces: ['other-*']"));
        applications.add(application(name + "-missing", name + "-none", Manifests.nowhere()));
        applications.add(application(name + "-unregistered", "default", Manifests.nowhere(), "name: " + name));

        for (String project : List.of(name + "-8", name + "-9")) {
            applications.add(application(project + ", namespace: " + team, project, Manifests.nowhere()));
        }

        List<String> together = warnings(ManifestRun.given(
                        Stream.concat(projects.stream(), applications.stream()).toArray(String[]::new))
                .unvalidated());
        ManifestRun.given(projects.toArray(String[]::new)).apply().succeeded();
        List<String> alone =
                warnings(ManifestRun.given(applications.toArray(String[]::new)).unvalidated());

        List<String> refused = refused(applications, false);
        assertThat(refused).hasSize(12);
        assertThat(warned(together)).containsExactlyElementsOf(refused);
        assertThat(warned(alone)).containsExactlyElementsOf(refused);
        assertThat(String.join("\n", alone))
                .contains(
                        "in.yaml:10: Application \"" + name + "-0b\": its project \"" + name
                                + "-0\" does not permit the repository",
                        "does not permit the namespace \"kube-x\" in the cluster in-cluster",
                        "its project \"" + name + "-none\" does not exist",
                        "is not registered");

        ManifestRun narrowed =
                ManifestRun.given(Manifests.project(name + "-1", "sourceRepos: ['" + git + "/*'], " + ANY_DESTINATION));
        assertThat(warnings(narrowed)).singleElement().asString().contains("these applications: " + name + "-1b.");
        assertThat(narrowed.apply().failure()).contains("1 applications source became invalid");
        remove(applications);
    }

    @Test
    void scopedRepositoriesAndGlobalProjectsPermitToo() {
        String url = Declarations.newRepository();
        String member = Manifests.object("AppProject", name, "labels: {group: " + name + "}", "");
        String global = Manifests.project(name + "-global", "destinations: [{server: '*', namespace: shop}]");
        String scoped = Declarations.repository(url, "project: " + name);
        String source = "repoURL: '" + url + "', path: .";
        List<String> applications = List.of(
                application(name + "-a", name, source),
                application(name + "-b", name, source, IN_CLUSTER + ", namespace: pay"));
        String setting = "[{labelSelector: {matchLabels: {group: %s}}, projectName: %1$s-global}]".formatted(name);
        Cluster.patch("configmaps", "argocd", "argocd-cm", "data: {globalProjects: '" + setting + "'}");
        try {
            ManifestRun.given(member, global).apply().succeeded();
            Lab.await(
                    "the global project does not apply",
                    () -> ManifestRun.asAdmin("GET", "projects/" + name + "/globalprojects", null)
                            .has("items"));
            String second = Manifests.object("AppProject", name + "-2", "labels: {group: " + name + "}", ANY_SOURCE);

            List<String> warnings = warnings(ManifestRun.given(
                    scoped,
                    second,
                    application(name + "-c", name + "-2", source),
                    applications.get(0),
                    applications.get(1)));

            ManifestRun.given(scoped).apply().succeeded();
            assertThat(warned(warnings)).containsExactly(name + "-b").isEqualTo(refused(applications, true));
        } finally {
            Cluster.patch("configmaps", "argocd", "argocd-cm", "data: {globalProjects: null}");
            remove(applications);
            Declarations.remove(url);
        }
    }

    @Test
    void sourcesAreReadOnceAndStrictWritesNothing() throws IOException {
        var repository = new LabRepository();
        repository.commit(Map.of(
                "good/a.yaml", Manifests.configMap("a", "1"), "broken/kustomization.yaml", "resources: [absent.yaml]"));
        String at = "repoURL: '" + repository.url() + "', ";
        List<String> applications = List.of(
                application(name + "-a", "default", at + "path: good"),
                application(name + "-b", "default", at + "path: good"),
                application(name + "-c", "default", at + "path: later"),
                application(name + "-d", "default", at + "path: broken"),
                application(name + "-e", "default", at + "path: good, targetRevision: absent"),
                application(name + "-f", "default", Manifests.nowhere()));
        ManifestRun run = ManifestRun.given(applications.toArray(String[]::new));
        Report plan = run.plan().succeeded();
        assertThat(warned(plan.warnings())).containsExactly(name + "-c", name + "-d", name + "-e", name + "-f");
        assertThat(plan.warnings().get(0)).contains("later: app path does not exist");

        repository.commit(Map.of("later/a.yaml", Manifests.configMap("b", "1")));
        RunResult strict = run.with(ApplyOptions.Switch.STRICT).apply();

        assertThat(strict.failure()).contains("`strict` is set", "absent.yaml", "Nothing was written");
        assertThat(strict.report().digest()).isEqualTo(plan.digest());
        assertThat(Cluster.application(name + "-a").isMissingNode()).isTrue();
        assertThat(warned(strict.report().warnings())).hasSize(3).isEqualTo(refused(applications, true));
        remove(applications);

        try (var relay = new FaultyRelay()) {
            ManifestRun many = ManifestRun.given(IntStream.range(0, 100)
                    .mapToObj(
                            i -> application(name + "-" + i, "default", at + "path: good, directory: {recurse: true}"))
                    .toArray(String[]::new));
            many.through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .with(ApplyOptions.Switch.STRICT)
                    .plan()
                    .succeeded();
            assertThat(relay.requests())
                    .hasSizeLessThan(12)
                    .filteredOn(request -> !request.startsWith("GET"))
                    .hasSize(1);
        }
    }

    @Test
    void aLiveApplicationIsJudgedByItsChangeOrByItsConditions() throws IOException {
        var workload = new Workload();
        ManifestRun.given(workload.manifest()).apply().succeeded();
        String broken = workload.commit("bad.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: [");

        for (String manifest : List.of(
                workload.manifest("", "'" + broken + "'", ""),
                workload.manifest().replace("path: app", "path: typo"))) {
            assertThat(warnings(ManifestRun.given(manifest)))
                    .singleElement()
                    .asString()
                    .contains("cannot render its source");
            assertThat(ManifestRun.given(manifest).apply().failure()).contains("is invalid");
        }

        assertThat(warnings(
                        ManifestRun.given(workload.manifest().replace("{name: " + workload.name(), "{name: " + name))
                                .with(DeployOption.PREVIEW_BY_COPY)))
                .as("a new application's plain YAML")
                .singleElement()
                .asString()
                .contains("bad.yaml");

        ManifestRun.asAdmin("GET", "applications/" + workload.name() + "?refresh=normal", null);
        Lab.await(
                "Argo CD has not noticed",
                () -> !ApplicationConditions.errors(Cluster.application(workload.name()))
                        .isEmpty());
        try (var relay = new FaultyRelay()) {
            ManifestRun unchanged = ManifestRun.given(workload.manifest())
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()));
            assertThat(warnings(unchanged)).singleElement().asString().contains("bad.yaml");
            assertThat(relay.requests())
                    .filteredOn(request -> request.matches(".*(applications|projects|clusters|repositories).*"))
                    .containsExactly("GET /api/v1/applications");
        }

        workload.commit("bad.yaml", "");
        assertThat(ManifestRun.given(workload.manifest())
                        .with(DeployOption.SYNC)
                        .with(ApplyOptions.Switch.STRICT)
                        .plan()
                        .succeeded()
                        .warnings())
                .isEmpty();
    }

    @Test
    void aMoveIsJudgedByThePermissionsOfACredentialThatMayWrite() {
        String role =
                "roles: [{name: ci, policies: ['p, proj:%1$s:ci, applications, *, %1$s/*, allow']}]".formatted(name);
        ManifestRun.given(
                        Manifests.project(name, Manifests.OPEN_PROJECT + ", " + role),
                        application(name, name, Manifests.nowhere()))
                .unvalidated()
                .apply()
                .succeeded();
        Function<String, ManifestRun> moving = token -> ManifestRun.given(
                        application(name, "default", Manifests.nowhere().replace("app", "other")))
                .through(ManifestRun.connection(new ArgoCdLogin.TokenLogin(token)));
        ManifestRun asRole = moving.apply(Roles.issue(name, "ci"));

        assertThat(warnings(asRole))
                .singleElement()
                .asString()
                .contains("may not move it", "\"applications, create, default/" + name + "\"");
        assertThat(asRole.unvalidated().apply().failure()).contains("permission denied");

        RunResult asViewer = moving.apply(Lab.setting("VIEWER_TOKEN")).plan();
        assertThat(asViewer.succeeded().warnings()).isEmpty();
        assertThat(asViewer.console()).contains("1 source was not checked");
        remove(List.of(application(name, name, Manifests.nowhere())));
    }

    @Test
    void aRoleSeesAPathThatWasJustPushedAndNoWarningQuotesASecret() {
        var repository = new LabRepository();
        repository.commit(Map.of(
                "chart/Chart.yaml",
                "{apiVersion: v2, name: a, version: 1.0.0}",
                "chart/templates/a.yaml",
                "{{ fail .Values.password }}"));
        String role =
                "roles: [{name: ci, policies: ['p, proj:%1$s:ci, applications, *, %1$s/*, allow', 'p, proj:%1$s:ci, repositories, get, %1$s/*, allow']}]"
                        .formatted(name);
        String at = "repoURL: '" + repository.url() + "', ";
        String chart = application(
                name,
                name,
                at + "path: chart, helm: {parameters: [{name: password, value: " + Declarations.SECRET + "}]}");
        ManifestRun.given(
                        Manifests.project(name, ANY_DESTINATION + ", " + role),
                        Declarations.repository(repository.url(), "project: " + name),
                        chart)
                .unvalidated()
                .apply()
                .succeeded();
        Lab.await(
                "Argo CD has not noticed",
                () -> ApplicationConditions.errors(Cluster.application(name))
                        .toString()
                        .contains(Declarations.SECRET));

        RunResult unchanged = ManifestRun.given(chart).plan();
        assertThat(unchanged.succeeded().warnings()).singleElement().asString().contains("helm template");
        assertThat(unchanged.everything()).doesNotContain(Declarations.SECRET);

        ManifestRun later = ManifestRun.given(application(name + "-later", name, at + "path: later"))
                .through(ManifestRun.connection(new ArgoCdLogin.TokenLogin(Roles.issue(name, "ci"))));
        assertThat(warnings(later)).singleElement().asString().contains("app path does not exist");
        repository.commit(Map.of("later/a.yaml", Manifests.configMap("a", "1")));
        // Argo CD 3.1 renders from its cache, whatever it is asked.
        assertThat(warnings(later)).hasSize(ManifestRun.atLeast(3, 2) ? 0 : 1);
        remove(List.of(chart));
        Declarations.remove(repository.url());
    }

    @Test
    void aPlanLeavesTheCachedManifestsThatAutoSyncWouldDeploy() {
        var repository = new LabRepository();
        repository.commit(Map.of(
                "chart/Chart.yaml",
                "{apiVersion: v2, name: a, version: 1.0.0}",
                "chart/templates/a.yaml",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: x{{ randAlphaNum 20 }} }}"));
        String role =
                "roles: [{name: ci, policies: ['p, proj:%1$s:ci, applications, *, %1$s/*, allow', 'p, proj:%1$s:ci, repositories, get, %1$s/*, allow']}]"
                        .formatted(name);
        String at = "repoURL: '" + repository.url() + "', ";
        String chart = application(name, name, at + "path: chart, targetRevision: main");
        ManifestRun.given(
                        Manifests.project(name, ANY_DESTINATION + ", " + role),
                        Declarations.repository(repository.url(), "project: " + name),
                        chart)
                .unvalidated()
                .apply()
                .succeeded();
        Lab.await(
                "Argo CD has not rendered it",
                () -> Cluster.application(name).at("/status/resources").size() == 1);
        Supplier<String> cached = () ->
                Json.text(ManifestRun.asAdmin("GET", "applications/" + name + "/manifests", null), "/manifests/0");
        String before = cached.get();
        assertThat(before).contains("ConfigMap");

        assertThat(warnings(ManifestRun.given(chart.replace("targetRevision: main", "targetRevision: HEAD"))))
                .isEmpty();
        assertThat(cached.get()).as("after the check of another revision").isEqualTo(before);

        // A role may not generate a set, so it renews the branches through an application.
        assertThat(warnings(ManifestRun.given(application(name + "-later", name, at + "path: later"))
                        .through(ManifestRun.connection(new ArgoCdLogin.TokenLogin(Roles.issue(name, "ci"))))))
                .hasSize(1);
        assertThat(cached.get()).as("after the check of a missing path").isEqualTo(before);

        remove(List.of(chart));
        Declarations.remove(repository.url());
    }
}
