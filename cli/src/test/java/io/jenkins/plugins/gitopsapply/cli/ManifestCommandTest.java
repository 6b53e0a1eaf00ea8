package io.jenkins.plugins.gitopsapply.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestCommandTest {
    @TempDir
    Path folder;

    @Test
    void plansAppliesAndDestroysWithThePromisedExitCodes() throws IOException {
        var workload = new Workload();
        Files.writeString(
                folder.resolve("app.yaml"), workload.manifest("annotations: {note: '${HUSH}'}", "'${REVISION}'", ""));
        Terminal terminal = new Terminal(folder).connected().set("HUSH", "a-planted-secret");
        Function<String, Program> run = command ->
                terminal.run((command + " -f app.yaml --var REVISION=main --secret-var HUSH --sync --wait").split(" "));

        assertThat(run.apply("plan").succeeded())
                .contains("+ create Application", "+    targetRevision: main", "Plan: 1 to create.");
        Program plan = run.apply("plan --detailed-exitcode --output json");
        assertThat(plan.exitCode()).isEqualTo(2);
        assertThat(plan.errors()).contains("Plan: 1 to create.");

        Program apply = run.apply("apply --detailed-exitcode --report-dir out --expect-plan "
                + Json.text(Json.parse(plan.output()), "/digest"));
        assertThat(apply.succeeded())
                .contains("and Healthy", "Result: 1 created.")
                .doesNotContain("a-planted-secret");
        assertThat(workload.liveValue()).isEqualTo("1");
        for (String file : List.of("report.json", "report.diff", "report.md", "report.html")) {
            assertThat(folder.resolve("out").resolve(file))
                    .content(UTF_8)
                    .contains(workload.name())
                    .doesNotContain("a-planted-secret");
        }
        assertThat(run.apply("plan --detailed-exitcode").exitCode()).isZero();

        assertThat(run.apply("plan --destroy --cascade").succeeded()).contains("Deletes ConfigMap");
        run.apply("destroy --cascade").succeeded();
        assertThat(workload.liveValue()).isEmpty();
    }

    @Test
    void deployingOneApplicationAsksForNoOther() throws IOException {
        var workload = new Workload();
        Files.writeString(folder.resolve("app.yaml"), workload.manifest());

        for (String verb : List.of("apply", "plan")) {
            new Terminal(folder)
                    .connected()
                    .run(verb, "-f", "app.yaml", "--sync", "--user-agent", workload.name() + "-agent")
                    .succeeded();
        }

        assertThat(Lab.read("ingress.log").lines())
                .filteredOn(
                        line -> line.contains(workload.name() + "-agent") && line.contains("GET /api/v1/applications"))
                .isNotEmpty()
                .allMatch(
                        line -> line.contains("name=" + workload.name()) || line.contains("/" + workload.name() + "?"));
    }

    @Test
    void connectsWithTheFlagsAndVariablesOfTheArgocdProgram() throws IOException {
        Files.writeString(folder.resolve("p.yaml"), Manifests.project(Lab.unique("flags"), ""));
        Terminal terminal = new Terminal(folder)
                .set("ARGOCD_AUTH_USERNAME", "admin")
                .set("ARGOCD_AUTH_PASSWORD", Lab.setting("PASSWORD"));
        UnaryOperator<String> address = setting -> Lab.setting(setting).replaceAll("https?://|/cd", "");

        assertThat(terminal.run("plan", "-f", "p.yaml", "--server", address.apply("ARGOCD"), "--plaintext")
                        .succeeded())
                .contains("as admin");
        assertThat(terminal.run("plan", "-f", "p.yaml", "--server", address.apply("INGRESS"))
                        .errors())
                .contains("not trusted");
        terminal.set("ARGOCD_INSECURE", "true").set("ARGOCD_AUTH_TOKEN", Lab.setting("CI_TOKEN") + "\n");
        assertThat(terminal.run(
                                "plan",
                                "-f",
                                "p.yaml",
                                "--server",
                                address.apply("GUARDED_INGRESS"),
                                "--grpc-web-root-path",
                                "cd",
                                "-H",
                                "X-Gate: open-sesame",
                                "--client-crt",
                                Lab.setting("CA"),
                                "--client-crt-key",
                                Lab.setting("DIR") + "/tls.key")
                        .succeeded())
                .contains("as ci");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                    | Missing required subcommand
            aply -f a.yaml                        | Unknown argument: aply
            apply                                 | The input is missing
            apply -f a.yaml --auth-tokn=hush      | --auth-tokn
            apply -f a.yaml --timeout 5           | --timeout "5" is not a duration
            apply -f a.yaml --expect-plan=        | is not a plan's digest
            apply -f a.yaml --var TAG=            | The variable TAG is blank
            apply -f a.yaml --secret-var UNSET    | The variable UNSET is blank
            apply -f a.yaml --secret-var A=hush   | Give only the name
            apply -f a.yaml --sync-prune          | or remove
            apply -f a.yaml --server u:hush@host  | contains a user name or password
            apply -f a.yaml --server-crt none.pem | "none.pem", given as --server-crt, cannot be read
            apply -f a.yaml                       | a.yaml: no such file
            """)
    void badUsageExitsWithOneAndAClearMessage(String arguments, String message) {
        Terminal terminal =
                new Terminal(folder).set("ARGOCD_SERVER", "127.0.0.1:1").set("ARGOCD_AUTH_TOKEN", "unused");
        Program result = terminal.run(arguments.isEmpty() ? new String[0] : arguments.split(" "));
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.errors()).contains(message).doesNotContain("hush", "\tat ");
    }

    @Test
    void aFailedRunStillGivesItsReport() {
        Program result = new Terminal(folder).run("apply", "-f", "a.yaml", "-o", "json");
        assertThat(Json.text(Json.parse(result.output()), "/error/cause")).isEqualTo("No Argo CD server was given.");
        assertThat(folder.resolve("gitops-apply-report/report.md"))
                .content(UTF_8)
                .contains("apply failed");
    }

    @Test
    void aPlanWithoutTheValuesOfSecretsAssumesThatTheyStay() throws IOException {
        String name = Lab.unique("unset");
        String server = Declarations.newServer();
        Files.writeString(
                folder.resolve("in.yaml"),
                String.join(
                        "---\n",
                        Manifests.application(
                                name,
                                "annotations: {note: 'a ${HUSH} b'}",
                                "targetRevision: '${REVISION}'",
                                "info: [{name: a, value: '${HUSH}'}]"),
                        Declarations.cluster(server, name, "", Declarations.login("${TOKEN}"))));
        Terminal trusted = new Terminal(folder)
                .connected()
                .set("HUSH", Declarations.SECRET)
                .set("TOKEN", Lab.setting("KUBERNETES_TOKEN"));
        Terminal fork = new Terminal(folder).connected().set("HUSH", "");
        String flags = " -f in.yaml --no-validate --secret-var HUSH --secret-var TOKEN -o json --var REVISION=";
        BiFunction<Terminal, String, JsonNode> plan = (terminal, revision) -> Json.parse(
                terminal.run(("plan --strict" + flags + revision).split(" ")).succeeded());

        assertThat(plan.apply(fork, "v1").path("digest"))
                .isEqualTo(plan.apply(trusted, "v1").path("digest"));
        trusted.run(("apply" + flags + "v1").split(" ")).succeeded();
        try {
            JsonNode next = plan.apply(fork, "v2");
            assertThat(next.path("digest")).isEqualTo(plan.apply(trusted, "v2").path("digest"));
            assertThat(Json.text(next, "/summary")).isEqualTo("1 to update");
            assertThat(next.toString())
                    .contains("have no value")
                    .doesNotContain(Declarations.SECRET, Variables.NO_VALUE);
            assertThat(fork.run(("apply" + flags + "v2").split(" ")).errors()).contains("The variable HUSH is blank");
        } finally {
            Declarations.remove(server);
        }
    }

    @Test
    void destroysAnObjectByItsName() {
        String project = Roles.newProject();
        Terminal terminal = new Terminal(folder).connected();

        assertThat(terminal.run("plan", "--destroy", "--kind", "proj", "--name", project)
                        .succeeded())
                .contains("Plan: 1 to delete.");
        assertThat(terminal.run("destroy", "--kind", "proj", "--name", project).succeeded())
                .contains("Result: 1 deleted.");
        assertThat(Cluster.project(project).isMissingNode()).isTrue();
    }
}
