package io.jenkins.plugins.gitopsapply.flux.render;

import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The specs of a release's CRDs. They are over nine tenths of its text and rendering never changes them, so they are
 * copied as text, and neither parsed nor written again.
 */
final class DefinitionSpecs {
    private static final String SEPARATOR = "\n---\n";
    private static final String SPEC = "\nspec:\n";

    /** How kustomize writes a CRD up to its spec, with no anchor that the spec could refer to. */
    private static final Pattern HEAD = Pattern.compile(
            "apiVersion: apiextensions\\.k8s\\.io/v1\nkind: CustomResourceDefinition\nmetadata:\n(?:  [^\n&]*+\n)*?  name: ([-.a-z0-9]++)");

    private final Map<String, String> byName = new HashMap<>();

    /** The text without the specs that can be put back. */
    String remove(String text) {
        var rest = new StringJoiner(SEPARATOR);
        for (int start = 0, end; start < text.length(); start = end + SEPARATOR.length()) {
            int next = text.indexOf(SEPARATOR, start);
            end = next < 0 ? text.length() : next;
            rest.add(withoutSpec(text.substring(start, end)));
        }
        return rest.toString();
    }

    private String withoutSpec(String document) {
        int start = document.indexOf(SPEC);
        Matcher head = HEAD.matcher(document.substring(0, Math.max(0, start)));
        if (!head.matches() || byName.containsKey(head.group(1)) || !isIndented(document, start + SPEC.length())) {
            return document;
        }
        byName.put(head.group(1), document.substring(start + 1).stripTrailing() + "\n");
        return head.group();
    }

    private static boolean isIndented(String document, int from) {
        for (int line = from; line > 0 && line < document.length(); line = document.indexOf('\n', line) + 1) {
            if (document.charAt(line) != ' ' && document.charAt(line) != '\n') {
                return false;
            }
        }
        return true;
    }

    /** What to write after an object. It is empty for one that was left whole. */
    String removedFrom(YamlMap object) {
        return object.kind().equals("CustomResourceDefinition") && !object.has("spec")
                ? byName.getOrDefault(object.name(), "")
                : "";
    }
}
