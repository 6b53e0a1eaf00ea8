package io.jenkins.plugins.gitopsapply.manifest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A path into an object, written as {@code /spec/sources/0/helm/parameters[name=image.tag]} or {@code
 * spec.sources[*].targetRevision}.
 *
 * @param steps keys and, for the items of a list, positions, {@code name=…} or {@code *}
 */
@Restricted(NoExternalUse.class)
public record KeyPath(List<String> steps) {
    public static final KeyPath ROOT = new KeyPath(List.of());
    public static final String BY_NAME = "name=";

    private static final String ITEM = "name=[^\\]]+|\\d{1,9}|\\*";
    private static final Pattern ITEM_STEP = Pattern.compile(ITEM);
    private static final Pattern POINTER_STEP = Pattern.compile("/([^/\\[\\]]+)|/?\\[(" + ITEM + ")]");
    private static final Pattern DOTTED_STEP = Pattern.compile("\\.([^.\\[\\]]+)|\\[(" + ITEM + ")]");

    public KeyPath {
        steps = List.copyOf(steps);
    }

    public static KeyPath of(String... steps) {
        return new KeyPath(List.of(steps));
    }

    public static Optional<KeyPath> parse(String text) {
        boolean pointer = text.startsWith("/");
        String path = pointer || text.startsWith(".") || text.startsWith("[") ? text : "." + text;
        Matcher step = (pointer ? POINTER_STEP : DOTTED_STEP).matcher(path);
        var steps = new ArrayList<String>();
        int end = 0;
        while (step.region(end, path.length()).lookingAt()) {
            steps.add(step.group(1) == null ? step.group(2) : unescape(step.group(1)));
            end = step.end();
        }
        return end < path.length() ? Optional.empty() : Optional.of(new KeyPath(steps));
    }

    private static String unescape(String key) {
        return key.replace("~1", "/").replace("~0", "~");
    }

    /** Whether the step has the form that picks items of a list. */
    public static boolean picksItem(String step) {
        return ITEM_STEP.matcher(step).matches();
    }

    /** The step that picks each item of a list: its name where no other item has that, else its position. */
    public static List<String> stepsTo(JsonNode list) {
        Map<String, Long> counts = Json.items(list)
                .collect(Collectors.groupingBy(item -> item.path("name").asText(), Collectors.counting()));
        return IntStream.range(0, list.size())
                .mapToObj(i -> Optional.ofNullable(list.path(i).path("name").textValue())
                        .filter(name -> counts.getOrDefault(name, 0L) == 1 && picksItem(BY_NAME + name))
                        .map(name -> BY_NAME + name)
                        .orElse(Integer.toString(i)))
                .toList();
    }

    /** This path with the steps of {@link #stepsTo} for the items that it picks in a tree. */
    public KeyPath namedIn(JsonNode tree) {
        var named = new ArrayList<String>();
        JsonNode node = tree;
        for (String step : steps) {
            List<Integer> picked = node.isArray() ? positions(node, step) : List.of();
            named.add(picked.size() == 1 ? stepsTo(node).get(picked.get(0)) : step);
            node = of(step).in(node);
        }
        return new KeyPath(named);
    }

    /** The positions of the items that the step picks. */
    public static List<Integer> positions(JsonNode list, String step) {
        return IntStream.range(0, list.size())
                .filter(i -> step.equals("*")
                        || step.equals(Integer.toString(i))
                        || step.equals(BY_NAME + list.path(i).path("name").asText()))
                .boxed()
                .toList();
    }

    /** The first value at this path, or a missing node. */
    public JsonNode in(JsonNode tree) {
        JsonNode node = tree;
        for (String step : steps) {
            node = node.isArray()
                    ? node.path(positions(node, step).stream().findFirst().orElse(-1))
                    : node.path(step);
        }
        return node;
    }

    public int size() {
        return steps.size();
    }

    /** Empty for the root. */
    public String last() {
        return steps.isEmpty() ? "" : steps.get(size() - 1);
    }

    public KeyPath parent() {
        return first(size() - 1);
    }

    public KeyPath first(int count) {
        return new KeyPath(steps.subList(0, count));
    }

    public KeyPath skip(int count) {
        return new KeyPath(steps.subList(count, size()));
    }

    public KeyPath then(String step) {
        return then(of(step));
    }

    public KeyPath then(KeyPath rest) {
        return new KeyPath(Stream.concat(steps.stream(), rest.steps.stream()).toList());
    }

    public boolean startsWith(KeyPath prefix) {
        return size() >= prefix.size() && first(prefix.size()).equals(prefix);
    }

    /** With dots, unless a key has a dot, a slash or a tilde. */
    @Override
    public String toString() {
        boolean pointer = steps.stream()
                .anyMatch(step -> !picksItem(step) && (step.contains(".") || step.contains("/") || step.contains("~")));
        return steps.stream()
                .map(step -> picksItem(step) ? "[" + step + "]" : pointer ? Json.pointer("", step) : "." + step)
                .collect(joining("", pointer && picksItem(steps.get(0)) ? "/" : "", ""))
                .replaceFirst("^\\.", "");
    }
}
