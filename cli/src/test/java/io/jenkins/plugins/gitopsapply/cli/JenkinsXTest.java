package io.jenkins.plugins.gitopsapply.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.LabRepository;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plays Lighthouse and Tekton for examples/jenkins-x. */
class JenkinsXTest {
    private static final Path EXAMPLE = Path.of("examples", "jenkins-x");

    private final LabRepository repository = new LabRepository();
    private final String name = Cluster.newNamespace("storefront");

    @TempDir
    Path folder;

    @Test
    void plansAPullRequestReadOnlyAndAppliesItsMerge() throws IOException {
        String settings = Files.readString(EXAMPLE.resolve("app/settings.yaml"));
        String manifests = Files.readString(EXAMPLE.resolve("argocd/storefront.yaml"));
        Files.writeString(
                Files.createDirectory(folder.resolve("argocd")).resolve("all.yaml"),
                manifests.replace("storefront", name));
        install();
        String base = repository.commit(Map.of("app/settings.yaml", settings));
        run("postsubmits", Map.of("PULL_BASE_SHA", base));
        repository.git("switch", "--quiet", "--create", "feature");
        String head = repository.commit(Map.of("app/settings.yaml", settings.replace("\"1\"", "\"2\"")));

        assertThat(run("presubmits", Map.of("PULL_BASE_SHA", base, "PULL_PULL_SHA", head)))
                .contains("as viewer", "~ update ConfigMap \"" + name + "/settings\"", "Plan: 1 to update");
        assertThat(liveValue()).isEqualTo("1");

        assertThat(run("postsubmits", Map.of("PULL_BASE_SHA", head))).contains("and Healthy");
        assertThat(liveValue()).isEqualTo("2");
    }

    @Test
    void promotesTheImageOfAReleaseTag() throws IOException {
        var config = new ConfigRepository();
        DeployedApplication staging = config.deploy("staging", true);
        install();
        String script = Json.text(
                        read(Json.text(read("triggers.yaml"), "/spec/postsubmits/1/source")),
                        "/spec/pipelineSpec/tasks/0/taskSpec/steps/0/script")
                .replace("web-staging", staging.name())
                .replace("registry.example.com/shop/web", ConfigRepository.WEB)
                .replace("https://git.example.com/shop", Lab.setting("GITEA") + " --ca-file " + Lab.setting("CA"));

        runScript(
                script,
                Map.of(
                        "PULL_BASE_REF",
                        "v1.4.0",
                        "JOB_NAME",
                        "promote",
                        "BUILD_ID",
                        "17",
                        "GIT_PASSWORD",
                        GiteaRepository.token(),
                        "ARGOCD_AUTH_TOKEN",
                        Lab.setting("CI_TOKEN")));

        assertThat(staging.image()).isEqualTo(ConfigRepository.WEB + ":v1.4.0");
        assertThat(config.gitea().git("log", "-1", "--format=%b")).contains("Promoted-By: promote #17");
    }

    /** Stands in for the image, in which the program is on PATH. */
    private void install() throws IOException {
        Path program = Files.createDirectory(folder.resolve("bin")).resolve("gitops-apply");
        String java = Terminal.java(Main.class, List.of()).stream().collect(joining("' '", "'", "'"));
        Files.writeString(program, "#!/bin/sh\nexec " + java + " \"$@\"\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    }

    /** Runs the script of the pipeline that a trigger names, and returns its output. */
    private String run(String trigger, Map<String, String> commits) throws IOException {
        String source = Json.text(read("triggers.yaml"), "/spec/" + trigger + "/0/source");
        JsonNode step = read(source).at("/spec/pipelineSpec/tasks/0/taskSpec/steps/1");
        Map<String, String> tokens = Map.of("argocd-plan", "VIEWER_TOKEN", "argocd-apply", "CI_TOKEN");
        var environment = new HashMap<>(commits);
        environment.put("REPO_URL", repository.url());

        environment.put(
                "ARGOCD_AUTH_TOKEN",
                Lab.setting(requireNonNull(tokens.get(Json.text(step, "/envFrom/0/secretRef/name")))));
        return runScript(Json.text(step, "/script"), environment);
    }

    private String runScript(String script, Map<String, String> variables) {
        var environment = new HashMap<>(variables);
        environment.put("ARGOCD_SERVER", Lab.setting("ARGOCD"));
        environment.put("PATH", folder.resolve("bin") + File.pathSeparator + Lab.setting("PATH"));
        // A container has a /tmp of its own.
        return Program.run(
                        environment,
                        script.replace("/tmp/report", folder + "/report"),
                        List.of("--chdir=" + folder, "sh"))
                .succeeded();
    }

    private static JsonNode read(String file) throws IOException {
        return Cluster.tree(
                Files.readString(EXAMPLE.resolve(".lighthouse/jenkins-x").resolve(file)));
    }

    private String liveValue() {
        return Json.text(Cluster.get("configmaps", name, "settings"), "/data/value");
    }
}
