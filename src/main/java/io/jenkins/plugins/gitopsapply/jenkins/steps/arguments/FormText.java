package io.jenkins.plugins.gitopsapply.jenkins.steps.arguments;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import io.jenkins.plugins.gitopsapply.promote.RequestedEdits;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.sf.json.JSONObject;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.structs.describable.DescribableParameter;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** How forms show what a Pipeline passes as a list (a line each), a map ({@code NAME=value} lines) or a tree (YAML). */
@Restricted(NoExternalUse.class)
public final class FormText {
    private FormText() {}

    /** Whether a parameter is a {@code Map<String, Object>}, not a map of strings. */
    static boolean isTree(DescribableParameter parameter) {
        return parameter.getRawType() instanceof ParameterizedType type
                && List.of(type.getActualTypeArguments()).contains(Object.class);
    }

    public static String of(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + entry.getValue())
                    .collect(joining("\n"));
        }
        return value instanceof List<?> list
                ? list.stream().map(String::valueOf).collect(joining("\n"))
                : "";
    }

    public static String yaml(@Nullable Object value) {
        return value == null ? "" : YamlText.of(Json.tree(value));
    }

    /** The arguments that a submitted form stands for. A blank field is left out, so that its default holds. */
    public static Map<String, Object> arguments(DescribableModel<?> model, JSONObject form) {
        var arguments = new HashMap<String, Object>();
        for (DescribableParameter parameter : model.getParameters()) {
            String text = form.optString(parameter.getName());
            if (!text.isBlank() || parameter.isRequired()) {
                arguments.put(parameter.getName(), parse(parameter, text));
            }
        }
        return arguments;
    }

    public static Object parse(DescribableParameter parameter, String text) {
        List<String> lines =
                text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
        if (parameter.getErasedType() == String[].class) {
            return new ArrayList<>(lines);
        }
        if (StepArguments.isWholeNumber(parameter)) {
            return wholeNumber(parameter.getName(), text.strip());
        }
        if (parameter.getErasedType() != Map.class) {
            return text;
        }
        return isTree(parameter)
                ? tree(parameter.getName(), text)
                : parameter.getName().equals("set") ? assignments(lines) : pairs(parameter.getName(), lines);
    }

    private static String wholeNumber(String field, String text) {
        if (!text.matches(StepArguments.WHOLE_NUMBER)) {
            throw Failure.invalid(argument(field) + " is not a whole number.", "Write only digits, such as 3.");
        }
        return text;
    }

    /** A key of {@code set} may have an equals sign of its own. */
    private static Map<String, String> assignments(List<String> lines) {
        var values = new LinkedHashMap<String, String>();
        for (String line : lines) {
            Map.Entry<String, String> assignment = RequestedEdits.parseAssignment(line);
            if (values.put(assignment.getKey().strip(), assignment.getValue().strip()) != null) {
                throw Failure.invalid(argument("set") + " has one key twice.", "Set each key once.");
            }
        }
        return values;
    }

    private static Map<String, String> pairs(String field, List<String> lines) {
        var pairs = new LinkedHashMap<String, String>();
        for (String line : lines) {
            String[] pair = line.split("=", 2);
            if (pair.length < 2 || pairs.put(pair[0].strip(), pair[1].strip()) != null) {
                throw Failure.invalid(
                        "A line of " + argument(field) + " is not NAME=value, or repeats a name.",
                        "Write one NAME=value on each line.");
            }
        }
        return pairs;
    }

    private static Object tree(String field, String text) {
        List<Document> documents = DocumentParser.parse(InputText.of(argument(field), text));
        if (documents.size() != 1) {
            throw Failure.invalid(
                    argument(field) + " must be exactly one YAML mapping.", "Write only its fields, without ---.");
        }
        return plain(documents.get(0), documents.get(0).tree(), "");
    }

    /** Keeps each decimal number's spelling, so that a revision of 1.10 stays that. */
    private static Object plain(Document document, JsonNode node, String pointer) {
        if (node.isObject()) {
            var map = new LinkedHashMap<String, @Nullable Object>();
            node.properties()
                    .forEach(entry -> map.put(
                            entry.getKey(),
                            entry.getValue().isNull()
                                    ? null
                                    : plain(document, entry.getValue(), Json.pointer(pointer, entry.getKey()))));
            return map;
        }
        if (node.isArray()) {
            return IntStream.range(0, node.size())
                    .mapToObj(i -> plain(document, node.get(i), pointer + "/" + i))
                    .collect(Collectors.toCollection(ArrayList::new));
        }
        String spelling = document.origin(pointer).spelling();
        boolean respelt = node.isNumber() && !node.asText().equals(spelling);
        return respelt && !pointer.contains("/valuesObject/") ? spelling : Json.convert(node, Object.class);
    }
}
