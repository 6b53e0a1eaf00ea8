package io.jenkins.plugins.gitopsapply.cli.input;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.LocalFiles;
import io.jenkins.plugins.gitopsapply.manifest.ManifestFiles;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Standard input, after some files. It can be read once. */
record PipedFiles(LocalFiles files) implements ManifestFiles {
    private static final String NAME = "standard input";

    @Override
    public List<String> paths() {
        return Stream.concat(files.paths().stream(), Stream.of(NAME)).toList();
    }

    @Override
    public Stream<InputText> read(Consumer<String> problem) {
        return Stream.concat(files.read(problem), piped(problem));
    }

    private static Stream<InputText> piped(Consumer<String> problem) {
        try {
            InputText text = InputText.decode(NAME, InputLimit.FILE.read(NAME, System.in));
            // Beside other files, the missing manifests would pass for ones to prune.
            if (!text.content().isBlank()) {
                return Stream.of(text);
            }
            problem.accept(NAME + " is empty. Check the command that writes to it.");
        } catch (Failure e) {
            problem.accept(e.explanation().line());
        } catch (IOException e) {
            problem.accept(NAME + " cannot be read: " + e.getMessage() + ". Check the command that writes to it.");
        }
        return Stream.empty();
    }
}
