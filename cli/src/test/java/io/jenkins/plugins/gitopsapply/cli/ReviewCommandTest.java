package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.review.ReviewedRepository;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReviewCommandTest {
    @TempDir
    Path folder;

    @Test
    void reviewsThePullRequestOfItsBuildAndKeepsACommentForEachSelector() {
        var repository = new ReviewedRepository(new ConfigRepository());
        String prod = ReviewedRepository.register("prod", "source: {" + repository.source("prod") + "}");
        repository.commit("release", Map.of("prod/kustomization.yaml", ConfigRepository.overlay("2")));
        int number = repository.open("release");
        Terminal terminal = new Terminal(folder)
                .connected()
                .set("GIT_PASSWORD", GiteaRepository.token())
                .set("CHANGE_URL", repository.page(number))
                .set("CHANGE_ID", "" + number);
        String review = "review --git-host-kind gitea --ca-file " + Lab.setting("CA");
        String allowed = review + " --git-host " + Lab.setting("GITEA");

        assertThat(terminal.run(review.split(" ")).errors()).contains("needs --url or --git-host");
        Program ignoring = terminal.run((allowed
                        + " --plan --detailed-exitcode --ignore spec.jobTemplate.spec.template.spec.containers[*].image")
                .split(" "));
        assertThat(ignoring.succeeded()).contains("no application changes (1 untouched)");
        assertThat(repository.comments(number)).isEmpty();

        assertThat(terminal.run((allowed + " --detailed-exitcode").split(" ")).exitCode())
                .isEqualTo(2);
        terminal.run((allowed + " -l env=none").split(" ")).succeeded();

        assertThat(repository.comments(number))
                .satisfiesExactly(
                        all -> assertThat(all).contains(prod, "web:2"),
                        selected -> assertThat(selected)
                                .contains("env=none", "No application")
                                .doesNotContain(prod));
        assertThat(repository.statuses(number)).hasSize(2);
    }
}
