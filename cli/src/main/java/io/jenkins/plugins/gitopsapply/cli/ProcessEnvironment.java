package io.jenkins.plugins.gitopsapply.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.kube.LocalAccess;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What the program sees of the world that started it. */
@Restricted(NoExternalUse.class)
public record ProcessEnvironment(Map<String, String> environment, Path directory, PrintWriter out, PrintWriter err) {
    static ProcessEnvironment system() {
        var err = new PrintWriter(System.err, true, UTF_8);
        return new ProcessEnvironment(
                System.getenv(),
                Path.of("").toAbsolutePath(),
                new PrintWriter(new StandardOutput(err), true, UTF_8),
                err);
    }

    /** A variable's value, unless it is unset or blank. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }

    /** A kubeconfig may use the files and programs of whoever runs the command. */
    public LocalAccess machine() {
        return new LocalAccess(directory.toString(), environment);
    }

    /** The text of the file that a flag names. */
    public String read(String flag, String file) {
        return InputText.decode(file, bytes(flag, file)).content();
    }

    public byte[] bytes(String flag, String file) {
        try {
            return InputLimit.FILE.read(file, directory.resolve(file));
        } catch (IOException | InvalidPathException e) {
            throw Failure.invalid(
                            "The file \"" + file + "\", given as " + flag + ", cannot be read.",
                            "Check its path and permissions.")
                    .causedBy(e);
        }
    }
}
