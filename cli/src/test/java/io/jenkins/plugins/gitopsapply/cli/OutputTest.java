package io.jenkins.plugins.gitopsapply.cli;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Standard output and the report files, when they cannot be written or the run does not reach its end. */
@EnabledOnOs(OS.LINUX)
class OutputTest {
    @TempDir
    Path folder;

    private Program runToAFullDisk(String command) {
        ProcessBuilder process = new Terminal(folder).connected().process(Main.class, List.of(), command.split(" "));
        return Program.run(process.redirectOutput(new File("/dev/full")), "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"get project default --export", "plan -f in.yaml --detailed-exitcode", "--help"})
    void outputThatIsLostFailsTheCommand(String command) throws IOException {
        Files.writeString(folder.resolve("in.yaml"), Manifests.project(Lab.unique("full"), ""));

        Program result = runToAFullDisk(command);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.errors()).containsOnlyOnce("Standard output cannot be written: No space left on device.");
    }

    @Test
    void aTokenThatIsLostIsRevoked() {
        String project = Roles.newProject("ci");

        Program result = runToAFullDisk("token create --role ci --project " + project);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.errors()).contains("No space left on device", "Revoked the token");
        assertThat(Roles.ids(project, "ci")).isEmpty();
    }

    @Test
    void anEarlierReportIsGoneBeforeTheServerIsAsked() throws IOException {
        Terminal terminal = new Terminal(folder).connected();
        terminal.run("get", "project", "default", "--report-dir", "out").succeeded();
        Files.writeString(folder.resolve("out/notes.txt"), "not ours");
        var duringTheRun = new CompletableFuture<String[]>();

        try (var relay = new FaultyRelay()) {
            relay.before(
                    "GET /api/version",
                    () -> duringTheRun.complete(folder.resolve("out").toFile().list()));
            terminal.run("get", "project", "default", "--report-dir", "out", "--server", relay.url())
                    .succeeded();
        }

        assertThat(duringTheRun.getNow(new String[0])).containsExactly("notes.txt");
        assertThat(folder.resolve("out/report.json")).exists();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "apply --snyc --report-dir out",
                "apply --max-deletes many --report-dir=out",
                "flux apply --report-dir out"
            })
    void badUsageLeavesNoEarlierReport(String command) {
        Terminal terminal = new Terminal(folder).connected();
        terminal.run("get", "project", "default", "--report-dir", "out").succeeded();
        assertThat(terminal.run("token", "list", "--report-dir", "out").exitCode())
                .isEqualTo(1);
        assertThat(folder.resolve("out/report.json")).exists();

        assertThat(terminal.run(command.split(" ")).exitCode()).isEqualTo(1);

        assertThat(folder.resolve("out")).isEmptyDirectory();
    }

    @Test
    void nothingIsAppliedWhereAnEarlierReportCannotBeRemoved() throws IOException {
        String project = Lab.unique("stale");
        Files.writeString(folder.resolve("in.yaml"), Manifests.project(project, ""));
        Files.createDirectories(folder.resolve("out/report.json/in-the-way"));

        Program result = new Terminal(folder).connected().run("apply", "-f", "in.yaml", "--report-dir", "out");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.errors()).contains("--report-dir");
        assertThat(Cluster.project(project).isMissingNode()).isTrue();
    }

    @Test
    void noReportFileIsWrittenUnderItsOwnNameAndTheJsonComesLast() throws IOException, InterruptedException {
        var events = new ArrayList<String>();
        try (WatchService watcher = folder.getFileSystem().newWatchService()) {
            folder.register(watcher, ENTRY_CREATE, ENTRY_MODIFY);
            new Terminal(folder)
                    .connected()
                    .run("get", "project", "default", "--report-dir", ".")
                    .succeeded();
            Files.createFile(folder.resolve("end"));
            while (!events.contains("ENTRY_CREATE end")) {
                WatchKey key = watcher.take();
                key.pollEvents().forEach(event -> events.add(event.kind() + " " + event.context()));
                key.reset();
            }
        }

        assertThat(events)
                .filteredOn(event -> event.contains(" report."))
                .hasSize(5)
                .allMatch(event -> event.startsWith("ENTRY_CREATE"))
                .endsWith("ENTRY_CREATE report.json");
        assertThat(folder.toFile().list()).hasSize(6);
    }
}
