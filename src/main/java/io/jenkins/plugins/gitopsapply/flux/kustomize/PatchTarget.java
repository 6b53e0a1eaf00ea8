package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.kube.LabelSelector;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the objects that a patch is for. */
final class PatchTarget {
    private static final Map<String, Function<ObjectName, String>> PARTS = Map.of(
            "group", ObjectName::group,
            "version", ObjectName::version,
            "kind", ObjectName::kind,
            "namespace", ObjectName::namespace);
    private static final Map<String, String> SELECTORS =
            Map.of("labelSelector", "labels", "annotationSelector", "annotations");

    private PatchTarget() {}

    static Predicate<JsonNode> of(KustomizationValue target, Renames renames) {
        target.allowOnly(Stream.of(PARTS.keySet(), SELECTORS.keySet(), Set.of("name"))
                .flatMap(Set::stream)
                .collect(Collectors.toSet()));
        var tests = new ArrayList<Predicate<JsonNode>>();
        PARTS.forEach((key, part) -> {
            if (!target.at(key).text().isEmpty()) {
                Pattern pattern = pattern(target.at(key));
                tests.add(object ->
                        pattern.matcher(part.apply(ObjectName.of(object))).matches());
            }
        });
        if (!target.at("name").text().isEmpty()) {
            Predicate<String> name = pattern(target.at("name")).asMatchPredicate();
            tests.add(object -> name.test(ObjectName.of(object).name())
                    || name.test(renames.names(object).get(0)));
        }
        SELECTORS.forEach((key, field) -> {
            LabelSelector selector = selector(target.at(key));
            tests.add(object -> selector.accepts(object.path("metadata").path(field)));
        });
        return object -> tests.stream().allMatch(test -> test.test(object));
    }

    private static Pattern pattern(KustomizationValue setting) {
        try {
            return Pattern.compile(setting.text());
        } catch (PatternSyntaxException e) {
            throw setting.failure(
                            "\"" + setting.text() + "\" is not a regular expression.", "To match any text, write .*")
                    .causedBy(e);
        }
    }

    private static LabelSelector selector(KustomizationValue setting) {
        try {
            return new LabelSelector(setting.text().strip());
        } catch (Failure e) {
            throw setting.failure(e.explanation().cause(), e.explanation().remedy())
                    .causedBy(e);
        }
    }
}
