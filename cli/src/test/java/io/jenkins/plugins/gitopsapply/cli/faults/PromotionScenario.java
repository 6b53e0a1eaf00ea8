package io.jenkins.plugins.gitopsapply.cli.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Promotes to an application with no automated sync, with faults in Gitea and Argo CD. A bad promotion is reverted. */
class PromotionScenario extends Scenario {
    final ConfigRepository repository = new ConfigRepository();
    final DeployedApplication application = repository.deploy("prod", false);
    private final String base = repository.file("base/web.yaml");
    private final boolean bad;
    private final List<String> target;

    PromotionScenario(Path folder, FaultInjector injector, boolean bad) throws IOException {
        super(folder, injector);
        this.bad = bad;
        repository.commit(Map.of("README.md", "Theirs"));
        terminal.set("GIT_PASSWORD", GiteaRepository.token())
                .set("ARGOCD_AUTH_TOKEN", Lab.setting("CI_TOKEN"))
                .set("JOB_NAME", "deploy")
                .set("BUILD_NUMBER", "1");
        target = List.of(
                "promote",
                application.name(),
                "--server=http://" + proxy("argocd", Lab.setting("ARGOCD")),
                "--url="
                        + repository
                                .url()
                                .replace(Lab.setting("GITEA"), "http://" + proxy("git", Lab.setting("GITEA"))),
                "--allow-insecure-http");
    }

    private List<String> with(String... flags) {
        return Stream.concat(target.stream(), Stream.of(flags)).toList();
    }

    @Override
    List<String> arguments() {
        return bad
                ? with("--set=/base/web.yaml:spec.schedule=never", "--revert-on-failure")
                : with("--image=" + ConfigRepository.WEB + ":2");
    }

    @Override
    List<String> argumentsOfRepeat() {
        return bad ? with("--revert") : arguments();
    }

    @Override
    boolean endedAsMeant(Program run) {
        return bad
                ? Json.parse(run.output())
                        .at("/error/details")
                        .toString()
                        .matches(".*After the revert, [^,]* and Healthy.*")
                : super.endedAsMeant(run);
    }

    @Override
    void checkNothingIsLost() {
        assertThat(repository.file("README.md")).startsWith("Theirs");
    }

    /** A rerun after a revert rightly tries the bad promotion again. */
    @Override
    void checkDoneOnce(boolean inOneRun) {
        String commits = repository.log().stream()
                .skip(2)
                .filter(subject -> !subject.startsWith("Merge "))
                .map(subject -> subject.split(" ", -1)[0])
                .collect(joining());
        assertThat(commits).matches(!bad ? "Promote" : inOneRun ? "PromoteRevert" : "(PromoteRevert){1,2}");
        assertThat(repository.file("base/web.yaml")).isEqualTo(base);
        assertThat(application.image()).isEqualTo(ConfigRepository.WEB + (bad ? ":1" : ":2"));
    }

    @Override
    void cleanUp() {
        Cluster.delete("applications", "argocd", application.name());
    }
}
