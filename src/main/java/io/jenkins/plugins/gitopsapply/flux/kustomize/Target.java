package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the objects that a patch is for. */
final class Target {
    private static final Map<String, Function<ObjectName, String>> PARTS = Map.of(
            "group", ObjectName::group,
            "version", ObjectName::version,
            "kind", ObjectName::kind,
            "name", ObjectName::name,
            "namespace", ObjectName::namespace);
    private static final Map<String, String> SELECTORS =
            Map.of("labelSelector", "labels", "annotationSelector", "annotations");
    private static final Pattern COMMA = Pattern.compile(",(?![^(]*\\))");
    private static final Pattern REQUIREMENT = Pattern.compile(
            "\\s*(?<not>!)?\\s*(?<key>[\\w./-]+)\\s*(?:(?<sign>==?|!=)\\s*(?<value>[\\w.-]*)|\\s(?<set>in|notin)\\s*\\((?<values>[^)]*)\\))?\\s*");

    private Target() {}

    static Predicate<JsonNode> of(Setting target) {
        target.allowOnly(Stream.concat(PARTS.keySet().stream(), SELECTORS.keySet().stream())
                .collect(Collectors.toSet()));
        var tests = new ArrayList<Predicate<JsonNode>>();
        PARTS.forEach((key, part) -> {
            if (!target.at(key).text().isEmpty()) {
                Pattern pattern = pattern(target.at(key));
                tests.add(object ->
                        pattern.matcher(part.apply(ObjectName.of(object))).matches());
            }
        });
        SELECTORS.forEach((key, field) -> COMMA.splitAsStream(target.at(key).text())
                .filter(text -> !text.isBlank())
                .map(text -> requirement(target.at(key), text))
                .forEach(test ->
                        tests.add(object -> test.test(object.path("metadata").path(field)))));
        return object -> tests.stream().allMatch(test -> test.test(object));
    }

    private static Pattern pattern(Setting setting) {
        try {
            return Pattern.compile(setting.text());
        } catch (PatternSyntaxException e) {
            throw setting.failure("\"" + setting.text() + "\" is not a regular expression.", "Write any text as .*");
        }
    }

    private static Predicate<JsonNode> requirement(Setting selector, String text) {
        Matcher parts = REQUIREMENT.matcher(text);
        if (!parts.matches()) {
            throw selector.failure(
                    "\"" + text + "\" is not a selector.", "Write key=value, key!=value, key, !key or key in (a,b).");
        }
        String key = parts.group("key");
        String listed = parts.group("sign") != null ? parts.group("value") : parts.group("values");
        List<String> values =
                listed == null ? List.of() : List.of(listed.strip().split("\\s*,\\s*", -1));
        boolean negated =
                parts.group("not") != null || "!=".equals(parts.group("sign")) || "notin".equals(parts.group("set"));
        return pairs -> negated
                != (pairs.has(key)
                        && (values.isEmpty() || values.contains(pairs.path(key).asText())));
    }
}
