package io.jenkins.plugins.gitopsapply.argocd.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OrderTest {
    private final String name = Lab.unique("order");

    private String project(String namespace) {
        return Manifests.project(
                name, "sourceRepos: ['*'], destinations: [{server: '*', namespace: " + namespace + "}]");
    }

    private String application(String suffix, String namespace) {
        return Manifests.application(name + suffix, "", "", "project: " + name)
                .replace("namespace: default", "namespace: " + namespace);
    }

    @Test
    void aProjectIsWidenedBeforeItsApplicationsMoveAndNarrowedAfter() {
        Function<String, ManifestRun> in = namespace -> ManifestRun.given(
                        application("", namespace),
                        Declarations.set(name, name, "child").replace("namespace: default", "namespace: " + namespace),
                        project(namespace))
                .unvalidated();
        in.apply("old").apply().succeeded();
        Cluster.await("applications", "argocd", name + "-child");
        Report approved = in.apply("new").plan().succeeded();

        in.apply("new").expecting(approved).settle();

        assertThat(Cluster.project(name).at("/spec/destinations").findValuesAsText("namespace"))
                .containsExactly("new");
        assertThat(Json.text(Cluster.application(name + "-child"), "/spec/destination/namespace"))
                .isEqualTo("new");
    }

    @Test
    void aPartialFailureSaysHowFarItCameAndARerunFinishes() {
        String folder = Lab.unique("later");
        String url = Lab.setting("GIT") + "/" + folder;
        var workload = new Workload();
        ManifestRun manifestRun = ManifestRun.given(
                workload.manifest("", "main", "project: " + name),
                Declarations.repository(url, ""),
                Manifests.project(name, Manifests.OPEN_PROJECT));

        RunResult first = manifestRun.apply();
        assertThat(first.failure()).startsWith("Could not create Repository");
        assertThat(first.report().changes())
                .extracting(Change::kind, Change::status)
                .containsExactly(
                        tuple("AppProject", Change.Status.DONE),
                        tuple("Repository", Change.Status.FAILED),
                        tuple("Application", Change.Status.NOT_REACHED));
        assertThat(Cluster.application(workload.name()).isMissingNode()).isTrue();

        workload.repository().git("clone", "--quiet", ".", "../" + folder);
        assertThat(manifestRun.settle().summary()).isEqualTo("2 to create");
    }

    @Test
    void independentObjectsAreWrittenAtTheSameTime() throws IOException {
        var both = new CyclicBarrier(2);
        List<String> names = List.of(name + "-a", name + "-b");
        Function<String, ManifestRun> described = text -> ManifestRun.given(names.stream()
                .map(each -> Manifests.project(each, "description: " + text))
                .toArray(String[]::new));
        described.apply("before").apply().succeeded();
        try (var relay = new FaultyRelay()) {
            var met = new AtomicInteger();
            names.forEach(each -> relay.before("PUT /api/v1/projects/" + each, () -> {
                assertThatCode(() -> both.await(1, TimeUnit.MINUTES)).doesNotThrowAnyException();
                met.incrementAndGet();
            }));
            described
                    .apply("after")
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .apply()
                    .succeeded();
            assertThat(met).hasValue(2);
        }
    }

    @Test
    void pruningDeletesOnlyItsOwnersUndeclaredObjectsWithinTheLimit() {
        String url = Declarations.newRepository();
        String kept = Manifests.application(name + "-kept", "", "", "");
        ManifestRun.given(
                        project("default"),
                        application("-kept", "default"),
                        application("-old", "default"),
                        Declarations.repository(url, ""))
                .unvalidated()
                .owner(name)
                .apply()
                .succeeded();
        ManifestRun.given(Manifests.application(name + "-theirs", "", "", ""))
                .unvalidated()
                .owner(name + "-other")
                .apply()
                .succeeded();
        ManifestRun.given(Manifests.application(name + "-nobodys", "", "", ""))
                .unvalidated()
                .apply()
                .succeeded();

        assertThat(ManifestRun.given("# all gone").pruning(name, 10).apply().failure())
                .contains("there is no manifest here");
        assertThat(ManifestRun.given(kept)
                        .unvalidated()
                        .pruning(name, 1)
                        .apply()
                        .failure())
                .contains("would delete 2 objects", " is 1. Check that the input is complete");
        assertThat(Json.text(Cluster.application(name + "-kept"), "/spec/project"))
                .isEqualTo(name);

        ManifestRun manifestRun = ManifestRun.given(kept).unvalidated().pruning(name, 2);
        Report plan = manifestRun.plan().succeeded();
        assertThat(plan.effective())
                .extracting(Change::name, Change::action)
                .containsExactly(
                        tuple(name + "-kept", Change.Action.UPDATE),
                        tuple(name + "-old", Change.Action.DELETE),
                        tuple(name, Change.Action.DELETE));
        manifestRun.expecting(plan).settle();

        assertThat(Stream.of("-kept", "-old", "-theirs", "-nobodys")
                        .filter(each -> Cluster.application(name + each).isObject()))
                .containsExactly("-kept", "-theirs", "-nobodys");
        assertThat(Cluster.project(name).isMissingNode()).isTrue();
        assertThat(Declarations.stored(url)).as("a repository has no owner").hasSize(1);
    }

    @Test
    void pruningNeedsAnOwner() {
        assertThatThrownBy(
                        () -> new ApplyOptions(Set.of(ApplyOptions.Switch.PRUNE), DeployOptions.NONE, List.of(), null))
                .hasMessageStartingWith("`prune` needs `owner`");
    }
}
