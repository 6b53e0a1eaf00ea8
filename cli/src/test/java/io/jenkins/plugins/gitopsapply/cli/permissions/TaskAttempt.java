package io.jenkins.plugins.gitopsapply.cli.permissions;

import io.jenkins.plugins.gitopsapply.cli.Terminal;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One attempt at a task, on objects of its own. */
final class TaskAttempt {
    /** Of its project, and the stem of its other names. */
    final String name = Lab.unique("task");

    private final Path folder;
    private final Map<String, List<String>> objects = new HashMap<>(Map.of(
            "applications", List.of(name + "/*"),
            "applicationsets", List.of(name + "/*"),
            "projects", List.of(name),
            "certificates", List.of("*"),
            "gpgkeys", List.of("*")));
    private final List<String> commands = new ArrayList<>();
    private String shown = "";

    TaskAttempt(Path folder) {
        this.folder = folder;
    }

    /** Says which objects the permissions for a resource are given for. */
    TaskAttempt about(String resource, String... names) {
        objects.put(resource, List.of(names));
        return this;
    }

    /** Writes in.yaml. */
    TaskAttempt declaring(String... manifests) {
        try {
            Files.writeString(folder.resolve("in.yaml"), String.join("\n---\n", manifests));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    /** Runs a command now, as an administrator. */
    String asAdmin(String command) {
        return new Terminal(folder).connected().run(command.split(" ")).succeeded();
    }

    /** Has an administrator apply these first. */
    TaskAttempt given(String... manifests) {
        declaring(manifests).asAdmin("apply -f in.yaml --no-validate");
        return this;
    }

    /** The task is done once all of these succeed. */
    TaskAttempt running(String... lines) {
        commands.addAll(List.of(lines));
        return this;
    }

    /** The task is only done if the last command also prints this. */
    TaskAttempt showing(String text) {
        shown = text;
        return this;
    }

    Stream<String> policies(String permission) {
        return objects.getOrDefault(permission.replaceFirst(",.*", ""), List.of()).stream()
                .map(object -> permission + ", " + object);
    }

    /** The result of the first command that fails, or of the last. */
    Program runAs(String token) {
        Terminal terminal = new Terminal(folder).connected().set("ARGOCD_AUTH_TOKEN", token);
        var result = new Program(0, "", "");
        for (int i = 0; i < commands.size() && result.exitCode() == 0; i++) {
            result = terminal.run((commands.get(i) + " --timeout 2m").split(" "));
        }
        return result;
    }

    boolean isDoneBy(Program result) {
        return result.exitCode() == 0 && result.output().contains(shown);
    }
}
