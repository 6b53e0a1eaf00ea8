package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.manifest.PlainScalar;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Writes new keys and values in the way that a file writes its own. Lines are separated by line feeds. */
final class YamlStyle {
    private static final Pattern PLAIN = Pattern.compile("[\\w/](?:[\\w./@:+= -]*[\\w./@+=-])?");
    /** Some parser reads each of these as a number or a date, even where it is too large for one. */
    private static final Pattern NUMERIC = Pattern.compile(
            "[\\d_]+(\\.[\\d_]*)?([eE][-+]?\\d+)?|0[xXoObB][\\p{XDigit}_]+|\\d{4}-\\d\\d?-\\d\\d?([Tt ].*)?");

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]");
    private static final Resolver RESOLVER = new Resolver();

    private final SourceText source;
    private final TextSpan root;

    YamlStyle(SourceText source, TextSpan root) {
        this.source = source;
        this.root = root;
    }

    /**
     * A scalar that takes the place of another, with the same quotes where they can hold it.
     *
     * @param old the other one as it is written; empty for none
     */
    String scalar(ScalarValue value, String old, boolean inFlow) {
        String text = value.text();
        if (!value.value().isTextual()) {
            return text;
        }
        boolean quoted = old.startsWith("\"") || old.startsWith("'");
        // Older parsers end a plain scalar at a colon inside brackets.
        boolean colon = inFlow && text.contains(":") && !old.contains(":");
        if (!quoted && !source.json() && !colon && isPlain(text)) {
            return text;
        }
        return (quoted ? old.charAt(0) : usualQuote()) == '\'' && isPrintable(text)
                ? "'" + text.replace("'", "''") + "'"
                : UNPRINTABLE
                        .matcher(Json.write(text))
                        .replaceAll(found -> "\\\\u"
                                + HexFormat.of().toHexDigits(found.group().charAt(0)));
    }

    static boolean isPrintable(String text) {
        return !UNPRINTABLE.matcher(text).find();
    }

    private static boolean isPlain(String text) {
        return PLAIN.matcher(text).matches()
                && !text.contains(": ")
                && !NUMERIC.matcher(text).matches()
                && PlainScalar.parse(text).isTextual()
                && RESOLVER.resolve(NodeId.scalar, text, true).equals(Tag.STR);
    }

    private char usualQuote() {
        return root.all()
                .filter(node -> node.form() == TextSpan.Form.SCALAR && node.end() > node.content())
                .map(node -> source.charAt(node.content()))
                .filter(first -> first == '"' || first == '\'')
                .findFirst()
                .orElse('"');
    }

    private String text(String text, boolean inFlow) {
        return scalar(ScalarValue.text(text), "", inFlow);
    }

    /** An entry or item of a block collection that is at this column, with the value at the end of the path. */
    String blockEntry(KeyPath path, ScalarValue value, int column, boolean item) {
        String step = path.steps().get(0);
        KeyPath rest = path.skip(1);
        if (!item) {
            return text(step, false) + ":"
                    + (rest.size() == 0 ? " " + scalar(value, "", false) : nested(rest, value, column));
        }
        String dash = "-" + " ".repeat(dashWidth() - 1);
        int inner = column + dash.length();
        if (step.startsWith(KeyPath.BY_NAME)) {
            return dash + "name: " + text(step.substring(KeyPath.BY_NAME.length()), false) + "\n" + " ".repeat(inner)
                    + blockEntry(rest, value, inner, false);
        }
        return dash + (rest.size() == 0 ? scalar(value, "", false) : blockEntry(rest, value, inner, startsList(rest)));
    }

    /** The lines below a key that is at this column. */
    String nested(KeyPath path, ScalarValue value, int column) {
        int inner = column + indent(startsList(path));
        return "\n" + " ".repeat(inner) + blockEntry(path, value, inner, startsList(path));
    }

    /** Whether a collection that is made for this path is a list. */
    static boolean startsList(KeyPath path) {
        String step = path.steps().get(0);
        return step.equals("0") || step.startsWith(KeyPath.BY_NAME);
    }

    /**
     * An entry or item of a collection in brackets.
     *
     * @param margin a line feed and the entry's indentation; empty where it does not start a line
     */
    String flowEntry(KeyPath path, ScalarValue value, String margin, boolean item) {
        String step = path.steps().get(0);
        if (!item) {
            return text(step, true) + ": " + flowValue(path.skip(1), value, margin);
        }
        if (!step.startsWith(KeyPath.BY_NAME)) {
            return flowValue(path.skip(1), value, margin);
        }
        String inner = deeper(margin);
        return "{" + inner + text("name", true) + ": " + text(step.substring(KeyPath.BY_NAME.length()), true) + ","
                + (inner.isEmpty() ? " " : inner) + flowEntry(path.skip(1), value, inner, false) + margin + "}";
    }

    String flowValue(KeyPath path, ScalarValue value, String margin) {
        if (path.size() == 0) {
            return scalar(value, "", true);
        }
        boolean list = startsList(path);
        String inner = deeper(margin);
        return (list ? "[" : "{") + inner + flowEntry(path, value, inner, list) + margin + (list ? "]" : "}");
    }

    String deeper(String margin) {
        if (margin.isEmpty()) {
            return "";
        }
        String unit = source.json() && root.count() > 0
                ? source.indentation(root.head(0).start())
                : "";
        return margin + (unit.isEmpty() ? " ".repeat(indent(false)) : unit);
    }

    /** How far a block list or mapping is indented below its key. */
    private int indent(boolean list) {
        return blocks(false)
                .flatMap(mapping -> IntStream.range(0, mapping.count())
                        .mapToObj(mapping::member)
                        .filter(inner -> inner.form() == TextSpan.Form.BLOCK
                                && inner.value().isArray() == list)
                        .map(inner -> source.column(inner.content()) - source.column(mapping.content())))
                .findFirst()
                .orElse(2);
    }

    private int dashWidth() {
        return blocks(true)
                .filter(list -> list.head(0).start() < source.lineEnd(list.content()))
                .map(list -> Math.max(2, list.head(0).start() - list.content()))
                .findFirst()
                .orElse(2);
    }

    private Stream<TextSpan> blocks(boolean lists) {
        return root.all()
                .filter(node ->
                        node.form() == TextSpan.Form.BLOCK && node.value().isArray() == lists);
    }
}
