package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValidateCommandTest {
    private static final String SOURCE = "source: {repoURL: 'https://git.example.com/shop', path: web}";

    @TempDir
    Path folder;

    private static String application(String metadata, String spec) {
        return Manifests.object("Application", "web", metadata, Manifests.destination("shop") + ", " + spec);
    }

    private Program validate(String manifests, String... flags) throws IOException {
        Files.writeString(folder.resolve("in.yaml"), manifests);
        return new Terminal(folder)
                .run(Stream.concat(Stream.of("validate", "-f", "in.yaml"), Stream.of(flags))
                        .toArray(String[]::new));
    }

    @Test
    void needsNoServerAndNoValuesOfSecretsAndLeavesNoFile() throws IOException {
        String manifests = String.join(
                "\n---\n",
                application("namespace: elsewhere", SOURCE + ", info: [{name: a, value: '${SECRET}'}]"),
                Manifests.object("AppProject", "shop", "namespace: elsewhere", Manifests.OPEN_PROJECT),
                Declarations.set("shops", "shop", "a"),
                Declarations.repository(
                        "https://git.example.com/shop", "githubAppID: '${SECRET}', password: '${SECRET}'"),
                Declarations.secret("cluster", "", "name: a, kubeconfig: '${SECRET}'"),
                Declarations.secret("cluster", "", "name: b, kubeconfig: '${SECRET}'"),
                Declarations.secret("cluster", "", "name: c, server: 'https://c.example.com', config: '${SECRET}'"),
                Declarations.configMap("argocd-gpg-keys-cm", "0123456789ABCDEF", "${SECRET}"));

        assertThat(validate(manifests, "--secret-var", "SECRET", "--strict").succeeded())
                .isEqualTo("7 objects are valid.\n");
        assertThat(folder.toFile().list()).containsExactly("in.yaml");
        assertThat(validate(manifests).errors()).contains("is a variable that was not given");
        new Terminal(Path.of("").toAbsolutePath())
                .run("validate", "-f", "examples/argocd", "examples/promote/argocd.yaml")
                .succeeded();
    }

    @Test
    void reportsWhatAPlanWouldFindInTheInput() throws IOException {
        Program wrong = validate(
                String.join(
                        "\n---\n",
                        application("", SOURCE + ", syncPolicy: {automatd: {}}, revisionHistoryLimit: many"),
                        application("", ""),
                        Manifests.project("shop", "roles: [{name: ci, policies: ['p, wrong']}]")),
                "-o",
                "json");

        assertThat(wrong.exitCode()).isEqualTo(1);
        assertThat(wrong.errors())
                .contains(
                        "in.yaml:4: ",
                        "Did you mean \"automated\"?",
                        "must be a whole number",
                        "has no source",
                        "declared twice",
                        "policies[0]");
        assertThat(Json.text(Json.parse(wrong.output()), "/error/code")).isEqualTo("invalid-input");
        assertThat(validate(Declarations.repository("https://a.example.com/b", "") + "---\n"
                                + Declarations.repository("https://a.example.com/b.git", ""))
                        .errors())
                .contains("treats it as the same object");
        assertThat(validate(application("", SOURCE.replace("web}", "'${FOLDER}'}")), "--var", "FODLER=a")
                        .succeeded())
                .contains("Warning: ", "${FOLDER}", "FODLER");
        assertThat(validate(application("", SOURCE), "--var", "UNUSED=a", "--strict")
                        .errors())
                .contains("--strict is set");
        validate("{kind: Application, metadata: {name: web}, spec: {source: {targetRevision: v2}}}", "--merge")
                .succeeded();
    }

    @Test
    void checksFieldsAgainstAGivenSchema() throws IOException {
        ObjectNode swagger = (ObjectNode) new ArgoCdClient(
                        ManifestRun.connection(ManifestRun.token()),
                        RunContext.starting(
                                        RunOptions.of(RunAction.PLAN, Duration.ofMinutes(1)), new RunLog(line -> {}))
                                .silent())
                .swagger();
        swagger.withObject("/definitions/v1alpha1ApplicationSpec/properties")
                .putObject("later")
                .put("type", "string");
        Files.writeString(folder.resolve("swagger.json"), swagger.toString());
        String manifest = application("", SOURCE + ", later: x");

        assertThat(validate(manifest).errors()).contains("unknown field spec.later");
        validate(manifest, "--schema", "swagger.json").succeeded();
        assertThat(validate(manifest, "--schema", "in.yaml").errors()).contains("is not Argo CD's schema");
    }

    @Test
    void readsStandardInput() throws IOException {
        Files.writeString(folder.resolve("project.yaml"), Manifests.project("shop", ""));
        ProcessBuilder process =
                new Terminal(folder).process(Main.class, List.of(), "validate", "-f", "-", "project.yaml");

        assertThat(Program.run(process, application("", SOURCE)).succeeded()).contains("2 objects are valid.");
        assertThat(Program.run(process, "").errors()).contains("standard input is empty");
    }
}
