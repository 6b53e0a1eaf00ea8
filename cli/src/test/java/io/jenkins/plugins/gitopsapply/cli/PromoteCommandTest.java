package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import io.jenkins.plugins.gitopsapply.promote.ProtectedBranch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PromoteCommandTest {
    private final ConfigRepository repository = new ConfigRepository();

    @TempDir
    Path folder;

    private Terminal terminal() {
        return new Terminal(folder).connected().set("GIT_PASSWORD", GiteaRepository.token());
    }

    private static Program promote(Terminal terminal, String arguments) {
        return terminal.run(("promote --ca-file " + Lab.setting("CA") + " " + arguments).split(" "));
    }

    @Test
    void plansPromotesAndRevertsThroughAGitHost() {
        DeployedApplication staging = repository.deploy("staging", true);
        String target = staging.name() + " --git-host " + Lab.setting("GITEA") + "/ops ";

        assertThat(promote(terminal(), target + "--image " + ConfigRepository.WEB + ":2 --plan --detailed-exitcode")
                        .exitCode())
                .isEqualTo(2);
        String output = promote(
                        terminal().set("JOB_NAME", "shop").set("BUILD_ID", "4"),
                        target + "--set kustomization.yaml:images[name=" + ConfigRepository.WEB
                                + "].newTag=a=b --no-wait")
                .succeeded();
        assertThat(output)
                .contains("Pushed " + repository.head().substring(0, 7))
                .doesNotContain(GiteaRepository.token());
        assertThat(repository.file("staging/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("a=b"));
        assertThat(repository.gitea().git("log", "-1", "--format=%an%n%b"))
                .startsWith("GitOps Apply\nPromoted-By: shop #4");

        promote(terminal(), target + "--revert").succeeded();
        assertThat(repository.file("staging/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("1"));
    }

    @Test
    void opensAPullRequestOnlyWhereItKnowsTheKindOfHost() {
        var requests = ProtectedBranch.of(repository);
        String arguments = "--url " + repository.url() + " --path prod --image " + ConfigRepository.WEB + ":2 ";

        assertThat(promote(terminal(), arguments).errors()).contains("is protected", "--pull-request");
        assertThat(promote(terminal(), arguments + "--pull-request").errors()).contains("--git-host-kind");
        assertThat(repository.gitea().git("branch", "--list", "gitops-apply/*")).isEmpty();

        String output = promote(terminal(), arguments + "--pull-request --git-host-kind gitea --no-wait")
                .succeeded();
        assertThat(output).contains("Opened pull request #1. " + Json.text(requests.read(1), "/html_url"));
        assertThat(requests.states()).containsExactly("open");
    }

    @Test
    @ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
    void promotesToAndFromFlux() throws IOException {
        Files.writeString(folder.resolve("kubeconfig"), FluxCluster.kubeconfig());
        String access = " --kubeconfig " + folder.resolve("kubeconfig") + " --url " + repository.url();
        try (var flux = new FluxNamespace()) {
            flux.follow(repository.url());
            flux.deploy("staging", "staging");
            String staging = "Kustomization/" + flux.name() + "/staging";

            assertThat(promote(terminal(), "--flux " + staging + " --image " + ConfigRepository.WEB + ":2" + access)
                            .succeeded())
                    .contains("is Ready at " + repository.head().substring(0, 7));
            assertThat(promote(terminal(), "--path prod --from-context other --from " + staging + access)
                            .errors())
                    .contains("\"other\"");
            promote(terminal(), "--path prod --from " + staging + access).succeeded();
        }

        assertThat(repository.file("prod/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("2"));
    }

    /** The lab has one Argo CD, so the second is its other address, with another login. */
    @Test
    void takesImagesFromAnotherContextWithoutSendingItTheFirstOnesToken() throws IOException {
        DeployedApplication staging = repository.deploy("staging", true);
        DeployedApplication prod = repository.deploy("prod", false);
        PromotionRun.to(staging).tag("2").apply().succeeded();
        Files.writeString(folder.resolve("config"), """
        {contexts: [{name: staging, server: '%s', user: staging}], servers: [{server: '%1$s', plain-text: true}],
          users: [{name: staging, auth-token: '%s'}]}
        """.formatted(
                        Lab.setting("ARGOCD").replace("http://", ""), Lab.setting("VIEWER_TOKEN")));

        String output = promote(
                        terminal(),
                        prod.name() + " --url " + repository.url() + " --config config --from-context staging --from "
                                + staging.name())
                .succeeded();

        assertThat(output).contains(Lab.setting("ARGOCD") + " as viewer.", Lab.setting("INGRESS") + " as ci.");
        assertThat(prod.image()).isEqualTo(ConfigRepository.WEB + ":2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        web --image web:2 | A Git password or key needs --url or --git-host
        web --url URL | Pass --image, --set, --chart-version, --from, --files or --revert.
        web --url URL --image web:2 --revert | --revert cannot be used with another edit.
        web --url URL --image web:2 --no-wait --revert-on-failure | --revert-on-failure needs the run to wait, but --no-wait turns that off.
        web --url URL --image web:2 --healthy-for 7m --revert-on-failure | --healthy-for (7m) must be less than two thirds of --timeout (10m).
        web --url URL --set values.yaml:tag | --set has an entry without a value.
        web --url URL --path prod --image web:2 | exactly one kind of target
        --url URL --path prod --branch mian --image web:2 | --branch "mian" is no branch of
        --url URL --path prod --image shop/wbe:2 | shop/web
            --url URL --path prod --set kustomization.yaml:images[0].name=x | is the name of a list's item
        """)
    void refusesBadInputAndPushesNothing(String arguments, String message) {
        Program run = promote(terminal(), arguments.replace("URL", repository.url()));

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.errors()).contains(message);
        assertThat(repository.log()).hasSize(1);
    }
}
