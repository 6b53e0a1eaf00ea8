package io.jenkins.plugins.gitopsapply.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The script that starts the command line, on a first run: with no archive of classes yet. */
class LauncherTest {
    @TempDir
    Path folder;

    /** The real jar is only packaged after the tests, so this one refers to their classes. */
    @BeforeEach
    void install() throws IOException {
        Files.copy(
                Path.of("cli/src/assembly/gitops-apply"),
                Files.createDirectory(folder.resolve("bin")).resolve("gitops-apply"));
        var manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                        .map(entry -> Path.of(entry).toUri().toString())
                        .collect(joining(" ")));
        Path jar = Files.createDirectory(folder.resolve("lib")).resolve("gitops-apply.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        Files.writeString(folder.resolve("in.yaml"), Manifests.project(Lab.unique("launched"), ""));
    }

    private ProcessBuilder launcher(String verb, String server) {
        var builder = new ProcessBuilder("bash", "bin/gitops-apply", verb, "-f", "in.yaml").directory(folder.toFile());
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"),
                        "XDG_CACHE_HOME", folder.resolve("cache").toString(),
                        "ARGOCD_SERVER", server,
                        "ARGOCD_AUTH_TOKEN", Lab.setting("CI_TOKEN")));
        return builder;
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "HUP", "TERM"})
    void aSignalToTheLauncherEndsTheRun(String signal) throws IOException, InterruptedException {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(120_000);
            Process process = launcher("apply", "http://127.0.0.1:" + server.getLocalPort())
                    .start();
            try (Socket unanswered = server.accept()) {
                assertThat(process.info().command()).get().asString().endsWith("/java");

                Program.run("", "bash", "-c", "kill -" + signal + " " + process.pid())
                        .succeeded();

                assertThat(process.waitFor()).isNotZero();
                unanswered.getInputStream().readAllBytes();
            } finally {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }
    }

    /** Java cannot archive classes from a folder, so this sees only the empty file that says so. */
    @Test
    void aRunThatMadeAPlanIsFollowedByAnArchiveAndOnlyATerminalGetsColours() {
        assertThat(Program.run(launcher("plan", Lab.setting("ARGOCD")), "").succeeded())
                .contains("Plan: 1 to create.")
                .doesNotContain("\u001B");

        Lab.await("no archive was left", () -> cached().equals(List.of("argocd.jsa")));

        ProcessBuilder again = launcher("plan", Lab.setting("ARGOCD"));
        // The program "script" gives it a terminal.
        again.command("script", "--quiet", "--return", "--command", String.join(" ", again.command()), "/dev/null");
        assertThat(Program.run(again, "").succeeded()).contains("\u001B[32m+ create AppProject", "Plan: 1 to create.");
    }

    private List<String> cached() {
        try (Stream<Path> files = Files.walk(folder.resolve("cache"))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> String.valueOf(file.getFileName()))
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            // A draft went while the folder was being listed.
            return List.of();
        }
    }
}
