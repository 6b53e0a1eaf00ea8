package io.jenkins.plugins.gitopsapply.review;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Samples;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.sync.RenderedManifests;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import io.jenkins.plugins.gitopsapply.promote.edit.ChangedFiles;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import io.jenkins.plugins.gitopsapply.review.source.TouchedApplications;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Compares the applications that a review would render with what Argo CD renders of them all. */
@Tag("concurrent")
class RandomReviewTest {
    private static final int CHANGES = 2;

    @Test
    void skipsNoApplicationWhoseManifestsChange() {
        Samples.forEach(1, random -> {
            var repository = new ReviewedRepository(new ConfigRepository(Map.of("README.md", "The shop\n")));
            var layout = new RandomRepository(random, repository);
            String base = repository.commit("main", layout.files());
            List<JsonNode> applications = layout.sources().stream()
                    .map(sources -> Cluster.application(ReviewedRepository.register("random", sources)))
                    .toList();
            try (var log = new RunLog(line -> {})) {
                var context = RunContext.starting(RunOptions.of(RunAction.PLAN, Duration.ofMinutes(10)), log);
                var client = new ArgoCdClient(ManifestRun.connection(ManifestRun.token()), context);
                ConfigBranch main = ConfigBranch.resolve(
                        GitUrl.parse("url", repository.url()),
                        "main",
                        new GitAccess(null, null, List.of(PromotionRun.login(repository.url()))),
                        context,
                        what -> new Failure(what, ""));
                List<String> before = renderAll(applications, base, client);
                assertThat(before).allMatch(manifests -> manifests.contains("word"));
                checkEachFile(layout, applications, before, main.head());

                for (int i = 0; i < CHANGES; i++) {
                    Map<String, String> change = layout.change();
                    String head = repository.commit("change" + i, change);
                    var touched = new TouchedApplications(ComparedCommits.of(main, head));
                    List<String> after = renderAll(applications, head, client);
                    IntStream.range(0, applications.size())
                            .filter(n -> !touched.includes(applications.get(n)))
                            .forEach(n -> assertThat(after.get(n))
                                    .as("%s after %s", applications.get(n).path("spec"), change)
                                    .isEqualTo(before.get(n)));
                }
            }
        });
    }

    /** One render shows every file that an application reads, so each file's edit needs none of its own. */
    private static void checkEachFile(
            RandomRepository layout, List<JsonNode> applications, List<String> rendered, Snapshot snapshot) {
        int skipped = 0;
        for (Map.Entry<String, String> file : layout.words().entrySet()) {
            var changed = new ChangedFiles(snapshot, List.of(file.getKey()));
            for (int i = 0; i < applications.size(); i++) {
                if (!changed.mayReach(applications.get(i), source -> true)) {
                    skipped++;
                    assertThat(rendered.get(i))
                            .as("%s reads %s", applications.get(i).path("spec"), file.getKey())
                            .doesNotContain(file.getValue());
                }
            }
        }
        assertThat(skipped).isGreaterThan(layout.words().size() * applications.size() / 3);
    }

    private static List<String> renderAll(List<JsonNode> applications, String commit, ArgoCdClient client) {
        ServerInfo server = client.readServerInfo();
        return Parallel.map(applications, application -> {
            Map<Integer, String> revisions =
                    application.at("/spec/sources").isEmpty() ? Map.of(0, commit) : Map.of(0, commit, 1, commit);
            try {
                return RenderedManifests.at(
                                ApplicationFinder.id(application, server), application, revisions, false, client)
                        .all()
                        .toString();
            } catch (ApiError e) {
                return e.serverMessage();
            }
        });
    }
}
