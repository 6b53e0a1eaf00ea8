package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The part of jq in which differences are commonly ignored: keys, indexes, {@code []}, pipes, and a {@code select} of a
 * list's items that compares one field with a text.
 */
record JqPath(List<Step> steps) {
    private static final String TEXT = "\"[^\"\\\\]*\"";
    private static final Pattern STEP = Pattern.compile("[\\s|]*(?:\\.(?<key>[A-Za-z_]\\w*|" + TEXT + ")"
            + "|\\.?\\[(?<item>\\d{0,9}|" + TEXT + ")]"
            + "|select\\(\\s*(?<field>(?:\\.\\w+)+)\\s*(?<comparison>[=!]=)\\s*(?<value>" + TEXT + ")\\s*\\))\\??\\s*");

    /** Empty for an expression that uses more of jq. */
    static Optional<JqPath> parse(String expression) {
        var steps = new ArrayList<Step>();
        Matcher matcher = STEP.matcher(expression);
        int end = 0;
        while (matcher.region(end, expression.length()).lookingAt()) {
            steps.add(step(matcher));
            end = matcher.end();
        }
        return end == expression.length() && end > 0 ? Optional.of(new JqPath(steps)) : Optional.empty();
    }

    private static Step step(Matcher matcher) {
        if (matcher.group("field") != null) {
            String field = matcher.group("field").replace('.', '/');
            JsonNode value = Json.parse(matcher.group("value"));
            boolean equal = matcher.group("comparison").equals("==");
            return (node, at) -> node.at(field).equals(value) == equal ? Stream.of(at) : Stream.empty();
        }
        String key = requireNonNullElse(matcher.group("key"), matcher.group("item"));
        if (!key.isEmpty()) {
            return (node, at) -> Stream.of(Json.pointer(at, key.replace("\"", "")));
        }
        return (node, at) -> node.isArray()
                ? IntStream.range(0, node.size()).mapToObj(index -> at + "/" + index)
                : Json.keys(node).stream().map(each -> Json.pointer(at, each));
    }

    /** The JSON pointers to what it selects, in the order of the tree. */
    List<String> pointers(JsonNode tree) {
        Stream<String> pointers = Stream.of("");
        for (Step step : steps) {
            pointers = pointers.flatMap(at -> step.from(tree.at(at), at));
        }
        return pointers.toList();
    }

    interface Step {
        Stream<String> from(JsonNode node, String pointer);
    }
}
