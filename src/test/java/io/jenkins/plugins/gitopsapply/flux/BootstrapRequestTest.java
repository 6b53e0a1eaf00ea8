package io.jenkins.plugins.gitopsapply.flux;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.Report;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@Tag("concurrent")
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class BootstrapRequestTest {
    private final GiteaRepository repository = new GiteaRepository();
    private final BootstrapRun flux = new BootstrapRun(repository);
    private final String controller = FluxCluster.deployment(flux.namespace, "source-controller");

    private void request(String merge) {
        flux.pullRequest = new CommitOptions.ReviewRequest(
                requireNonNull(MergeOptions.parse(true, merge, null, true)), HostSettings.of(GitHostKind.GITEA), "");
    }

    private JsonNode read(String path) {
        String api = repository.url().replaceFirst("/(\\w+/[^/]+)\\.git$", "/api/v1/repos/$1/");
        return Json.parse(Program.run(
                        "",
                        "curl",
                        "-sSf",
                        "--noproxy",
                        "*",
                        "--cacert",
                        Lab.setting("CA"),
                        "-H",
                        "Authorization: token " + GiteaRepository.token(),
                        api + path)
                .succeeded());
    }

    private void merge(int number) {
        Lab.await(
                "the request did not become mergeable",
                () -> read("pulls/" + number).path("mergeable").asBoolean());
        repository.api("POST", "pulls/" + number + "/merge", "{Do: squash}");
    }

    @Test
    void appliesAfterTheMergeOnlyWhatWasReviewed() {
        request("wait");
        assertThat(flux.apply().failure()).contains("`pullRequest` needs `reviewBranch`");
        flux.reviewBranch = "flux/prod";
        assertThat(flux.apply().failure()).contains("needs the branch main");
        repository.api("POST", "contents/README", "{content: aGk=}");

        flux.watcher = RunResult.once("is waiting to be merged", () -> {
            assertThat(FluxCluster.hasNamespace(flux.namespace)).isFalse();
            merge(1);
        });
        RunResult installed = flux.applyAndWait();

        assertThat(installed.succeeded().effective()).extracting(Change::status).containsOnly(Change.Status.DONE);
        assertThat(installed.report().result()).doesNotContain("proposed");
        assertThat(installed.console())
                .contains("is Ready at main@sha1:" + repository.git("rev-parse", "--short=7", "main"));
        assertThat(Json.text(read("pulls/1"), "/title")).startsWith("Set up Flux");
        assertThat(Json.text(read("pulls/1"), "/body"))
                .contains("create Deployment")
                .doesNotContain(GiteaRepository.token());
        assertThat(Json.text(read("issues/1/comments"), "/0/body")).contains("The change is live");

        request("no");
        flux.logLevel = "debug";
        Report proposal = flux.apply().succeeded();
        assertThat(proposal.effective().get(0).url()).endsWith("/pulls/2");
        assertThat(proposal.result()).isEqualTo("1 updated, 1 proposed");

        request("wait");
        flux.message = "Log more";
        flux.watcher = RunResult.once("is waiting to be merged", () -> {
            FluxCluster.patch(controller, "spec: {replicas: 0}");
            merge(2);
        });
        assertThat(flux.apply().failure()).contains("changed during the review", "would now update Deployment");
        assertThat(Json.text(read("pulls/2"), "/title")).isEqualTo("Log more");
        assertThat(FluxCluster.get(controller).toString()).doesNotContain("--log-level=debug");
    }
}
