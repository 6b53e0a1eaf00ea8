package io.jenkins.plugins.gitopsapply.manifest;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Where manifests come from. */
@Restricted(NoExternalUse.class)
public record ManifestInput(ManifestFiles files, List<InputText> inline, Variables variables) implements Serializable {
    public ManifestInput {
        inline = List.copyOf(inline);
    }

    /** With {@link LocalFiles}. */
    public ManifestInput(
            String directory, boolean confined, List<String> paths, List<InputText> inline, Variables variables) {
        this(new LocalFiles(directory, confined, paths), inline, variables);
    }

    public static ManifestInput of(InputText text, Variables variables) {
        return new ManifestInput("", true, List.of(), List.of(text), variables);
    }

    /** Reads all that can be read, and adds to {@code problems} what cannot. */
    public List<Document> read(Problems problems) {
        var documents = new ArrayList<Document>();
        var budget = new InputBudget();
        Stream.concat(files.read(problems::add), inline.stream())
                .takeWhile(text -> !budget.exhausted())
                .forEach(text -> documents.addAll(DocumentParser.parse(text, variables, budget, problems)));
        if (budget.exhausted()) {
            return List.of();
        }
        if (documents.isEmpty() && problems.isEmpty()) {
            String names = Stream.concat(files.paths().stream(), inline.stream().map(InputText::name))
                    .collect(joining(", "));
            problems.add(names + ": there is no manifest here. Check that the input is not empty or all comments.");
        }
        return documents;
    }
}
