package io.jenkins.plugins.gitopsapply.manifest;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Manifest files on the machine that reads them.
 *
 * @param directory what relative paths start from
 * @param confined whether files outside that directory are refused
 */
@Restricted(NoExternalUse.class)
public record LocalFiles(String directory, boolean confined, List<String> paths) implements ManifestFiles {
    public LocalFiles {
        paths = List.copyOf(paths);
    }

    /** A file is only read when the stream reaches it. */
    @Override
    public Stream<InputText> read(Consumer<String> problem) {
        var finder = new FileFinder(Path.of(directory), confined);
        List<Path> files = paths.stream()
                .flatMap(path -> attempt(() -> finder.find(path), problem).flatMap(List::stream))
                .distinct()
                .toList();
        return files.stream().flatMap(file -> attempt(() -> finder.read(file), problem));
    }

    private static <T> Stream<T> attempt(Supplier<T> work, Consumer<String> problem) {
        try {
            return Stream.of(work.get());
        } catch (Failure e) {
            problem.accept(e.explanation().line());
            return Stream.empty();
        }
    }

    /** Reads them all at once, for another machine to parse. */
    public Copy copy() {
        var texts = new ArrayList<InputText>();
        var problems = new ArrayList<String>();
        long length = 0;
        for (var files = read(problems::add).iterator(); files.hasNext(); ) {
            InputText text = files.next();
            length += text.content().length();
            if (InputLimit.TEXT.isExceededBy(length)) {
                problems.add(text.name() + ": the input is larger than " + InputLimit.TEXT + ". Apply it in parts.");
                return new Copy(List.of(), problems);
            }
            texts.add(text);
        }
        return new Copy(texts, problems);
    }

    /** What was read, and what could not be. */
    public record Copy(List<InputText> texts, List<String> problems) {}
}
