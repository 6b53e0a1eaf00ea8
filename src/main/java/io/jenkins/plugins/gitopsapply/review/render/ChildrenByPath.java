package io.jenkins.plugins.gitopsapply.review.render;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lists the children that come or go by matching a set's generators against the files, where Argo CD may not be asked.
 *
 * @param finding the set's own
 * @param children the Applications that it owns now
 */
record ChildrenByPath(Finding finding, Map<Subject, JsonNode> children, ComparedCommits commits) {

    List<ChildChange> find(JsonNode old, JsonNode wanted) {
        Map<ChildName, Set<Map<String, String>>> before = names(old, commits.mergeBase());
        Map<ChildName, Set<Map<String, String>>> after = names(wanted, commits.head());
        boolean sameTemplate = settings(old).equals(settings(wanted));
        boolean filtered = Stream.of(old, wanted)
                .flatMap(set -> SetReview.generators(set.path("spec")))
                .anyMatch(generator -> generator.has("selector"));
        var changes = new LinkedHashMap<Subject, ChildChange>();
        boolean complete = !filtered;
        for (ChildName name : Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .toList()) {
            Change.Action action = !before.containsKey(name)
                    ? Change.Action.CREATE
                    : after.containsKey(name) ? Change.Action.UPDATE : Change.Action.DELETE;
            if (action == Change.Action.UPDATE
                    && sameTemplate
                    && Objects.equals(before.get(name), after.get(name))
                    && (!filtered || sameGenerators(old, wanted))) {
                continue;
            }
            List<Subject> existing = action == Change.Action.CREATE ? List.of() : existing(name);
            // A name that is not whole may come out the same from another template, and a selector may leave a child
            // out.
            boolean certain = !filtered
                    && (name.isWhole() || sameTemplate)
                    && Stream.of(before, after)
                            .flatMap(side -> side.getOrDefault(name, Set.of()).stream())
                            .noneMatch(parameters -> parameters.containsKey(GeneratorParameters.UNCERTAIN));
            complete &= certain && action != Change.Action.UPDATE && name.isWhole();
            List<Subject> subjects =
                    certain && action == Change.Action.CREATE ? List.of(name.subject(finding.subject())) : existing;
            subjects.forEach(subject -> changes.merge(
                    subject,
                    ChildChange.named(subject, finding.subject(), certain ? action : Change.Action.UPDATE),
                    ChildChange::and));
        }
        if (!complete || (changes.isEmpty() && !sameGenerators(old, wanted))) {
            finding.notEvaluated(
                    "it may add, change or delete more applications than are listed. Argo CD tells them only to an account that may create the set, and not for every set.");
        }
        return List.copyOf(changes.values());
    }

    private static JsonNode settings(JsonNode set) {
        return SpecNormalizer.ofApplicationSet(set.path("spec")).without("generators");
    }

    private static boolean sameGenerators(JsonNode one, JsonNode other) {
        return one.at("/spec/generators").equals(other.at("/spec/generators"));
    }

    private Map<ChildName, Set<Map<String, String>>> names(JsonNode set, Snapshot snapshot) {
        var names = new LinkedHashMap<ChildName, Set<Map<String, String>>>();
        for (Map<String, String> parameters : new GeneratorParameters(commits, snapshot).ofSet(set)) {
            String name = GeneratorParameters.fill(
                    parameters.getOrDefault(
                            GeneratorParameters.NAME_TEMPLATE, Json.text(set, "/spec/template/metadata/name")),
                    parameters);
            String folder = name.contains("{{") ? parameters.getOrDefault(GeneratorParameters.FOLDER, "") : "";
            names.computeIfAbsent(new ChildName(name, folder), any -> new HashSet<>())
                    .add(parameters);
        }
        return names;
    }

    /** A name that is not whole may fit other children too, so they must read its folder as well. */
    private List<Subject> existing(ChildName name) {
        return children.entrySet().stream()
                .filter(child ->
                        GeneratorParameters.mayGive(name.text(), child.getKey().name()))
                .filter(child -> name.isWhole()
                        || ComparedCommits.sources(child.getValue()).stream()
                                .flatMap(source -> RepositoryPaths.resolve("", Json.text(source, "/path")).stream())
                                .anyMatch(path -> !name.folder().isEmpty()
                                        && RepositoryPaths.contains(name.folder(), path + "/")))
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * @param text keeps the placeholders that only Argo CD can fill in
     * @param folder what a Git generator has found, if the text alone does not tell children apart
     */
    private record ChildName(String text, String folder) {
        boolean isWhole() {
            return !text.contains("{{");
        }

        Subject subject(Subject set) {
            return new Subject(
                    ArgoCdCrds.APPLICATION, folder.isEmpty() ? text : text + " (" + folder + ")", set.namespace());
        }
    }
}
