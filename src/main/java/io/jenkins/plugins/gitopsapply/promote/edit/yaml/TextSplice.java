package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The smallest change to a document's text that replaces, adds or removes one value. It does not check the result. */
final class TextSplice {
    private static final Pattern BLOCK_HEADER = Pattern.compile("[|>][-+\\d]*");
    private static final Pattern LINE_TAIL = Pattern.compile("\\s*,?\\s*(#.*)?");

    private final SourceText source;
    private final TextSpan root;
    private final YamlStyle style;

    TextSplice(SourceText source, TextSpan root) {
        this.source = source;
        this.root = root;
        this.style = new YamlStyle(source, root);
    }

    SourceText set(KeyPath path, ScalarValue value) {
        TextSpan parent = root;
        TextSpan node = root;
        for (int depth = 0; depth < path.size(); depth++) {
            String step = path.steps().get(depth);
            if (node.value().isNull()) {
                return fill(parent, node, path.skip(depth), value);
            }
            parent = node.resolved();
            // A key of the mapping's own overrides a merged one, and leaves the other users of the anchor alone.
            boolean missing = depth == path.size() - 1 && parent.positions(step).isEmpty();
            Optional<TextSpan> child = missing ? Optional.empty() : parent.child(step);
            if (child.isEmpty()) {
                return add(parent, path.skip(depth), value);
            }
            node = child.get();
        }
        return replace(node, value, parent.form() == TextSpan.Form.FLOW);
    }

    private SourceText replace(TextSpan node, ScalarValue value, boolean inFlow) {
        String old = source.text().substring(node.content(), node.end());
        Matcher header = BLOCK_HEADER.matcher(old);
        if (header.lookingAt() && value.spelling() == null) {
            return replaceBlock(node, header.group(), value);
        }
        String written = Objects.requireNonNullElseGet(value.spelling(), () -> style.scalar(value, old, inFlow));
        if (written.isEmpty()) {
            return erase(node);
        }
        return source.replace(node.content(), node.end(), old.isEmpty() ? " " + written : written);
    }

    private SourceText replaceBlock(TextSpan node, String header, ScalarValue value) {
        String text = value.text();
        int headerEnd = source.lineEnd(node.content());
        String line = header.endsWith("-") ? text : text.replaceFirst("\\n\\z", "");
        boolean fits = header.matches(text.endsWith("\n") ? "[|>]" : "[|>]-")
                && value.value().isTextual()
                && !line.isEmpty()
                && line.equals(line.strip())
                && YamlStyle.isPrintable(line);
        if (fits && node.end() > headerEnd) {
            int first = node.end()
                    - source.text()
                            .substring(headerEnd, node.end())
                            .stripLeading()
                            .length();
            return source.replace(first, node.end(), line);
        }
        String comment = source.restOfLine(node.content() + header.length());
        return source.replace(node.content(), node.end(), style.scalar(value, "", false) + comment);
    }

    private SourceText erase(TextSpan scalar) {
        boolean spaced = scalar.end() > scalar.content() && source.text().startsWith(" ", scalar.content() - 1);
        return source.replace(scalar.content() - (spaced ? 1 : 0), scalar.end(), "");
    }

    /** Puts a collection in the place of a null. */
    private SourceText fill(TextSpan parent, TextSpan empty, KeyPath path, ScalarValue value) {
        if (root.value().isNull()) {
            String entry = style.blockEntry(path, value, 0, YamlStyle.startsList(path));
            int at = empty.content();
            return empty.end() > at
                    ? source.replace(at, empty.end(), "").insert(at, entry)
                    : source.insert(at, source.column(at) == 0 ? entry + "\n" : "\n" + entry);
        }
        if (parent.form() == TextSpan.Form.FLOW) {
            String gap = empty.end() > empty.content() ? "" : " ";
            return source.replace(empty.content(), empty.end(), "")
                    .insert(empty.content(), gap + style.flowValue(path, value, jsonMargin(empty)));
        }
        SourceText erased = erase(empty);
        int at = source.lineEnd(empty.end())
                - (source.text().length() - erased.text().length());
        int column = source.column(parent.content()) + (parent.value().isArray() ? 2 : 0);
        return erased.insert(at, style.nested(path, value, column));
    }

    private SourceText add(TextSpan parent, KeyPath path, ScalarValue value) {
        boolean item = parent.value().isArray();
        if (parent.form() == TextSpan.Form.BLOCK) {
            int column = source.column(parent.content());
            String entry = style.blockEntry(path, value, column, item);
            String margin = "\n" + " ".repeat(column);
            return !item && endsInOpenBlock(parent)
                    ? source.insert(blockStart(parent, parent.count() - 1), entry + margin)
                    : source.insert(source.lineEnd(parent.end()), margin + entry);
        }
        if (parent.count() == 0) {
            String margin = parent.end() - parent.content() == 2 ? jsonMargin(parent) : "";
            String inner = style.deeper(margin);
            return source.insert(parent.content() + 1, inner + style.flowEntry(path, value, inner, item) + margin);
        }
        int start = parent.head(parent.count() - 1).start();
        int end = parent.member(parent.count() - 1).end();
        String margin = source.startsLine(start) ? "\n" + source.indentation(start) : "";
        String entry = style.flowEntry(path, value, margin, item);
        if (!isAlone(start, end)) {
            return source.insert(end, "," + (margin.isEmpty() ? " " : margin) + entry);
        }
        return source.charAt(source.nextToken(end)) == ','
                ? source.insert(source.lineEnd(source.nextToken(end)), margin + entry + ",")
                : source.insert(source.lineEnd(end), margin + entry).insert(end, ",");
    }

    /** Whether the text ends in a block scalar, whose value would gain any line break that came after it. */
    private boolean endsInOpenBlock(TextSpan node) {
        if (node.form() == TextSpan.Form.BLOCK) {
            return endsInOpenBlock(node.member(node.count() - 1));
        }
        Matcher header = BLOCK_HEADER.matcher(source.restOfLine(node.content()));
        return node.end() == source.text().length()
                && header.lookingAt()
                && !header.group().contains("-");
    }

    /** JSON of several lines has each entry on a line of its own. */
    private String jsonMargin(TextSpan node) {
        return source.json() && source.lineEnd(root.start()) < root.end()
                ? "\n" + source.indentation(node.start())
                : "";
    }

    /** Whether only a comma and a comment share the lines of this text. */
    private boolean isAlone(int start, int end) {
        return source.startsLine(start)
                && LINE_TAIL.matcher(source.restOfLine(end)).matches();
    }

    /** A block collection that loses its only entry becomes null. */
    SourceText remove(KeyPath path) {
        TextSpan parent = root.find(path.parent()).orElseThrow().resolved();
        List<Integer> positions = parent.positions(path.last());
        if (positions.isEmpty()) {
            return source;
        }
        int index = positions.get(0);
        if (parent.form() == TextSpan.Form.FLOW) {
            return removeFromFlow(parent, index);
        }
        int start = blockStart(parent, index);
        int end = parent.member(index).end();
        if (source.startsLine(start)) {
            return source.removeLines(start, end);
        }
        // The entry follows the dash of a list item, and the dash stays.
        int next = index + 1 < parent.count() ? blockStart(parent, index + 1) : end;
        return source.replace(start, source.text().substring(end, next).isBlank() ? next : end, "");
    }

    private int blockStart(TextSpan parent, int index) {
        return index == 0
                ? parent.content()
                : source.nextToken(parent.member(index - 1).end());
    }

    private SourceText removeFromFlow(TextSpan parent, int index) {
        int start = parent.head(index).start();
        int end = parent.member(index).end();
        int after = source.nextToken(end);
        boolean comma = source.charAt(after) == ',';
        if (parent.count() == 1 && source.json() && source.startsLine(start)) {
            return source.replace(parent.content() + 1, parent.end() - 1, "");
        }
        SourceText rest;
        if (isAlone(start, comma ? after : end)) {
            rest = source.removeLines(start, comma ? after : end);
        } else if (index + 1 < parent.count()) {
            int next = parent.head(index + 1).start();
            rest = source.replace(
                    start, source.text().substring(after + 1, next).isBlank() ? next : after + 1, "");
        } else {
            int previous = index == 0 ? start : parent.member(index - 1).end();
            if (source.text().substring(previous, start).strip().equals(",")) {
                return source.replace(previous, end, "");
            }
            rest = source.replace(start, comma ? after + 1 : end, "");
        }
        if (comma || index == 0) {
            return rest;
        }
        int separator = source.nextToken(parent.member(index - 1).end());
        return rest.replace(separator, separator + 1, "");
    }
}
