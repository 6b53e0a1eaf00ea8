package io.jenkins.plugins.gitopsapply.cli;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the command line in a folder of the test's, with only the variables that the test sets. */
public final class Terminal {
    private final Path directory;
    private final Map<String, String> environment = new HashMap<>();

    public Terminal(Path directory) {
        this.directory = directory;
    }

    public Terminal set(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Points it at the lab's Argo CD, through nginx. */
    public Terminal connected() {
        return set("ARGOCD_SERVER", Lab.setting("INGRESS"))
                .set("ARGOCD_AUTH_TOKEN", Lab.setting("CI_TOKEN"))
                .set("ARGOCD_OPTS", "--grpc-web --server-crt '" + Lab.setting("CA") + "'");
    }

    /** Runs it in this JVM. */
    public Program run(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int exitCode = Main.run(
                new ProcessEnvironment(environment, directory, new PrintWriter(out, true), new PrintWriter(err, true)),
                arguments);
        return new Program(exitCode, out.toString(), err.toString());
    }

    Program runInOwnJvm(Class<?> main, List<String> javaOptions, String... arguments) {
        return Program.run(process(main, javaOptions, arguments), "");
    }

    /** Starts it in a JVM of its own, and discards its output. */
    public Process start(String... arguments) {
        try {
            return process(Main.class, List.of(), arguments)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ProcessBuilder process(Class<?> main, List<String> javaOptions, String... arguments) {
        var builder = new ProcessBuilder(java(main, javaOptions)).directory(directory.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    /** The command that starts a class of this build. */
    static List<String> java(Class<?> main, List<String> options) {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(joining(File.pathSeparator));
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + Lab.setting("TMP")));
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, main.getName()));
        return command;
    }
}
