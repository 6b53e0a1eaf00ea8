package io.jenkins.plugins.gitopsapply.argocd;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKinds;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.UnsetSecrets;
import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.ManifestInput;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sorts manifests by kind, and checks them.
 *
 * @param onlyKind the one kind that the input may hold, and need not name; null for any
 */
record ManifestLoader(ManifestInput input, @Nullable String onlyKind) {
    /** The documents of each kind that there are any of, in the kinds' order. */
    Map<ObjectKind, List<Document>> read(Problems problems) {
        var documents = new LinkedHashMap<ObjectKind, List<Document>>();
        kinds(false).forEach(kind -> documents.put(kind, new ArrayList<>()));
        for (Document document : input.read(problems)) {
            if (onlyKind != null && document.kind().isEmpty()) {
                document.tree().put("kind", onlyKind);
            }
            documents.entrySet().stream()
                    .filter(kind -> kind.getKey().describes(document))
                    .findFirst()
                    .ifPresentOrElse(
                            kind -> kind.getValue().add(document),
                            () -> problems.add(document, "/kind", unknownKind(document)));
        }
        documents.values().removeIf(List::isEmpty);
        return documents;
    }

    List<ObjectKind> kinds(boolean dependentsFirst) {
        var kinds = new ArrayList<>(ObjectKinds.all());
        kinds.removeIf(kind -> onlyKind != null && !kind.name().equals(onlyKind));
        if (dependentsFirst) {
            Collections.reverse(kinds);
        }
        return kinds;
    }

    private String unknownKind(Document document) {
        List<String> forms = kinds(false).stream().map(ObjectKind::form).toList();
        String alike = forms.stream()
                .filter(form -> form.startsWith(document.kind() + " "))
                .collect(joining(", or a "));
        if (!alike.isEmpty()) {
            return "Argo CD's API cannot store it. Make it a " + alike + ".";
        }
        return (document.kind().isEmpty() ? "it has no kind. " : "this kind cannot be applied here. ")
                + NameSuggestions.suggest(
                        document.kind(),
                        forms.stream()
                                .map(form -> form.replaceFirst(" .*", ""))
                                .distinct()
                                .toList());
    }

    /** Gives the objects that the manifests declare. */
    static Map<ObjectKind, List<Document>> check(Map<ObjectKind, List<Document>> manifests, PlanningContext planning) {
        manifests.forEach((kind, ofKind) -> {
            if (!planning.isOffline() && !ObjectKinds.reachable(kind, planning.client())) {
                throw Failure.invalid(
                        ofKind.get(0).location("/kind") + ": a " + kind.name()
                                + " needs Argo CD's API server, which core mode does not use.",
                        "Connect to the API server instead of using " + argument("core")
                                + ". If it is not exposed, use " + argument("portForward") + ".");
            }
        });
        if (planning.problems().isEmpty() && !planning.destroys()) {
            warnOfUnusedVariables(
                    manifests.values().stream().flatMap(List::stream).toList(),
                    planning.context().log());
        }
        var documents = new LinkedHashMap<ObjectKind, List<Document>>();
        manifests.forEach((kind, ofKind) -> documents.put(
                kind,
                ofKind.stream()
                        .flatMap(manifest -> kind.check(manifest, planning).stream())
                        .toList()));
        documents.values().stream()
                .flatMap(List::stream)
                .forEach(document -> document.markSecrets(planning.context().secrets()::hasIndirect));
        checkTogether(documents, planning);
        checkIgnorePaths(documents.keySet(), planning);
        return documents;
    }

    private static void warnOfUnusedVariables(List<Document> manifests, RunLog log) {
        manifests.stream()
                .limit(1)
                .flatMap(first -> first.unusedVariables().stream())
                .filter(name -> manifests.stream()
                        .allMatch(manifest -> manifest.unusedVariables().contains(name)))
                .sorted()
                .forEach(name -> log.warn("The variable " + name + " is given, but no manifest has ${" + name
                        + "}. Check its spelling and the braces, or leave it out."));
    }

    private static void checkTogether(Map<ObjectKind, List<Document>> documents, PlanningContext planning) {
        var first = new HashMap<Subject, Document>();
        documents.forEach((kind, ofKind) -> ofKind.forEach(document -> {
            if (planning.merges() && !kind.name().equals(ArgoCdCrds.APPLICATION)) {
                planning.problems()
                        .add(
                                document,
                                "/kind",
                                argument("merge")
                                        + " works only for an Application. Apply the whole object, in a separate run.");
            }

            Document earlier = first.putIfAbsent(kind.subject(document, planning.server()), document);
            if (Variables.lacksValue(document.name())) {
                UnsetSecrets.refuseInPlan(document, "/metadata/name", planning);
            } else if (earlier != null && !document.name().isBlank()) {
                planning.problems()
                        .add(
                                document,
                                "/metadata/name",
                                "it is declared twice, first at " + earlier.location("/metadata/name")
                                        + ". Remove or rename one.");
            }
        }));
        planning.declared().addAll(first.keySet());
    }

    /** A path is right if any of the kinds can have it. */
    private static void checkIgnorePaths(Set<ObjectKind> kinds, PlanningContext planning) {
        for (IgnoreRule rule : planning.ignore()) {
            List<Optional<String>> problems = kinds.stream()
                    .flatMap(kind -> kind.type(planning.schema()).stream())
                    .map(rule::problem)
                    .toList();
            if (problems.stream().allMatch(Optional::isPresent)) {
                problems.stream()
                        .flatMap(Optional::stream)
                        .reduce((earlier, later) -> later)
                        .ifPresent(planning.problems()::add);
            }
        }
    }
}
