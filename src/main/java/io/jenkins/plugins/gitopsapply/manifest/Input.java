package io.jenkins.plugins.gitopsapply.manifest;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where manifests come from.
 *
 * @param directory what relative paths start from
 * @param confined whether files outside that directory are refused
 * @param paths files, folders and globs
 */
public record Input(String directory, boolean confined, List<String> paths, List<Text> inline, Variables variables)
        implements Serializable {

    public Input {
        paths = List.copyOf(paths);
        inline = List.copyOf(inline);
    }

    public static Input of(Text text, Variables variables) {
        return new Input("", true, List.of(), List.of(text), variables);
    }

    /** Reads all that can be read, and adds to {@code problems} what cannot. */
    public List<Document> read(Problems problems) {
        var documents = new ArrayList<Document>();
        var finder = new FileFinder(Path.of(directory), confined);
        var files = new LinkedHashSet<Path>();
        paths.forEach(path -> problems.collect(() -> files.addAll(finder.find(path))));
        var allowance = new Allowance();
        for (Path file : files) {
            problems.collect(
                    () -> documents.addAll(Documents.parse(finder.read(file), variables, allowance, problems)));
            if (allowance.exhausted()) {
                return List.of();
            }
        }
        inline.forEach(text -> documents.addAll(Documents.parse(text, variables, allowance, problems)));
        if (allowance.exhausted()) {
            return List.of();
        }
        if (documents.isEmpty() && problems.isEmpty()) {
            String names = Stream.concat(paths.stream(), inline.stream().map(Text::name))
                    .collect(joining(", "));
            problems.add(names + ": there is no manifest here. Check that the input is not empty or all comments.");
        }
        return documents;
    }
}
