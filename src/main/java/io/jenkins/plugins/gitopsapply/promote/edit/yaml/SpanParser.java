package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.PlainScalar;
import io.jenkins.plugins.gitopsapply.manifest.YamlNodes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.reader.ReaderException;

/** Reads YAML or JSON into nodes that know their place in the text. */
final class SpanParser {
    private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\(.)");
    private static final Pattern ANCHOR_AND_TAG = Pattern.compile("(?:[&!][^\\s,\\]}]*+(?:\\s++|#.*+)*+){0,2}");
    private static final Pattern KEEPS_BLANK_LINES = Pattern.compile("[|>]\\d?\\+");
    private static final Set<String> TYPED =
            Set.of(Tag.INT.getValue(), Tag.FLOAT.getValue(), Tag.BOOL.getValue(), Tag.NULL.getValue());

    private final String name;
    private final SourceText source;
    private final Parser parser;
    /** SnakeYAML counts code points. These are the ones that take two Java characters. */
    private final int[] wide;

    private final Map<String, TextSpan> anchors = new HashMap<>();

    private SpanParser(String name, SourceText source) {
        this.name = name;
        this.source = source;
        String text = source.text();
        // JSON allows tabs and \/, and YAML 1.1 does not. Their replacements are as long as they are.
        String readable = source.json()
                ? JSON_ESCAPE
                        .matcher(text.replace('\t', ' '))
                        .replaceAll(escape -> escape.group(1).equals("/") ? "//" : "$0")
                : text;
        parser = YamlNodes.events(InputText.of(name, readable));
        IntStream.Builder found = IntStream.builder();
        for (int at = 0, index = 0; at < text.length(); at++, index++) {
            if (Character.isHighSurrogate(text.charAt(at))) {
                found.add(index);
                at++;
            }
        }
        wide = found.build().toArray();
    }

    /** The documents that are not empty. A text without any has one, which is null. */
    static List<TextSpan> documents(String name, SourceText source) {
        try {
            return new SpanParser(name, source).documents();
        } catch (ReaderException e) {
            throw YamlNodes.forbiddenCharacter(InputText.of(name, source.text()), e);
        } catch (YAMLException e) {
            // The parser's own message quotes the line, which may hold a secret.
            Mark mark = e instanceof MarkedYAMLException marked ? marked.getProblemMark() : null;
            throw unreadable(name + (mark == null ? "" : ":" + (mark.getLine() + 1)), source)
                    .causedBy(new YAMLException(e.getClass().getSimpleName()));
        }
    }

    private static Failure unreadable(String place, SourceText source) {
        return source.text().contains("{{")
                ? YamlFile.template(place)
                : Failure.invalid(
                        place + ": this is not valid YAML or JSON.",
                        "Check the indentation, quotes, brackets and aliases here and just above.");
    }

    private List<TextSpan> documents() {
        var documents = new ArrayList<TextSpan>();
        TextSpan empty = leaf(source.text().length(), source.text().length());
        while (!parser.checkEvent(Event.ID.StreamEnd)) {
            if (parser.getEvent() instanceof NodeEvent event) {
                TextSpan root = node(event);
                if (!root.value().isNull()) {
                    documents.add(root);
                } else if (root.end() > root.start()) {
                    empty = root;
                }
            }
        }
        return documents.isEmpty() ? List.of(empty) : documents;
    }

    private static TextSpan leaf(int start, int end) {
        return new TextSpan(TextSpan.Form.SCALAR, start, start, end, NullNode.getInstance(), "", List.of(), 1);
    }

    private TextSpan node(NodeEvent event) {
        int start = offset(event.getStartMark());
        int end = offset(event.getEndMark());
        if (event instanceof AliasEvent) {
            TextSpan target = anchors.get(event.getAnchor());
            if (target == null) {
                throw unreadable(place(start), source);
            }
            return new TextSpan(
                    TextSpan.Form.ALIAS,
                    start,
                    start,
                    end,
                    target.value(),
                    target.text(),
                    List.of(target),
                    target.size());
        }
        TextSpan node = event instanceof ScalarEvent scalar
                ? scalar(scalar, start, end)
                : collection((CollectionStartEvent) event, start, end);
        if (InputLimit.VALUES.isExceededBy(node.size())) {
            throw Failure.invalid(
                    place(start) + ": this expands to over " + InputLimit.VALUES + " values.",
                    "Check for YAML aliases that refer to other aliases.");
        }
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), node);
        }
        return node;
    }

    private TextSpan scalar(ScalarEvent event, int start, int marked) {
        Matcher properties = ANCHOR_AND_TAG.matcher(source.text()).region(start, marked);
        int content = properties.lookingAt() ? properties.end() : start;
        int end = event.isLiteral() || event.isFolded() ? blockScalarEnd(content, marked) : marked;
        String text = source.json() && !event.isPlain()
                ? Json.parse(source.text().substring(content, end)).asText()
                : event.getValue();
        boolean typed = event.getTag() == null ? event.isPlain() : TYPED.contains(event.getTag());
        JsonNode value = typed ? PlainScalar.parse(text) : TextNode.valueOf(text);
        return new TextSpan(TextSpan.Form.SCALAR, start, content, end, value, text, List.of(), 1);
    }

    /** SnakeYAML's span includes the blank lines that follow. They are part of the value only after {@code |+}. */
    private int blockScalarEnd(int content, int marked) {
        String written = source.text().substring(content, marked);
        return KEEPS_BLANK_LINES.matcher(written).lookingAt()
                ? content + written.replaceFirst("\\r?\\n\\z", "").length()
                : source.lineEnd(content + written.stripTrailing().length());
    }

    private TextSpan collection(CollectionStartEvent event, int start, int opened) {
        var children = new ArrayList<TextSpan>();
        Event next = parser.getEvent();
        while (!(next instanceof CollectionEndEvent)) {
            children.add(node((NodeEvent) next));
            next = parser.getEvent();
        }
        boolean mapping = event instanceof MappingStartEvent;
        // The event ends after a bracket, and after the first dash of a list that is not indented.
        int content = event.isFlow() || (!mapping && source.charAt(opened) != '-') ? opened - 1 : opened;
        return new TextSpan(
                event.isFlow() ? TextSpan.Form.FLOW : TextSpan.Form.BLOCK,
                start,
                content,
                event.isFlow()
                        ? offset(next.getEndMark())
                        : children.get(children.size() - 1).end(),
                mapping
                        ? object(children)
                        : Json.array()
                                .addAll(children.stream().map(TextSpan::value).toList()),
                "",
                children,
                1 + children.stream().mapToLong(TextSpan::size).sum());
    }

    private JsonNode object(List<TextSpan> children) {
        ObjectNode object = Json.object();
        for (int i = 0; i < children.size(); i += 2) {
            TextSpan key = children.get(i);
            JsonNode value = children.get(i + 1).value();
            if (key.value().isContainerNode()) {
                throw unreadable(place(key.start()), source);
            }
            if (key.text().equals(TextSpan.MERGE_KEY) && value.isContainerNode()) {
                (value.isArray() ? Json.items(value) : Stream.of(value))
                        .flatMap(merged -> merged.properties().stream())
                        .forEach(entry -> object.putIfAbsent(entry.getKey(), entry.getValue()));
            } else {
                object.set(key.text(), value);
            }
        }
        return object;
    }

    private int offset(Mark mark) {
        int found = Arrays.binarySearch(wide, mark.getIndex());
        return mark.getIndex() + (found < 0 ? -found - 1 : found);
    }

    private String place(int offset) {
        return name + ":" + source.line(offset);
    }
}
