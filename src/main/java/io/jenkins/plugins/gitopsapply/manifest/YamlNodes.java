package io.jenkins.plugins.gitopsapply.manifest;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Has SnakeYAML read a text, and stops it at a limit before it has used the time or the memory. */
@Restricted(NoExternalUse.class)
public final class YamlNodes {
    private final InputText text;
    private final StreamReader stream = new StreamReader(new LookaheadLimitedReader());

    private YamlNodes(InputText text) {
        this.text = text;
    }

    /** Gives the root node of each document in turn, so that only one is in memory. */
    static void read(InputText text, Consumer<Node> document) {
        read(text, true, document);
    }

    /** The root nodes of all documents, which together may be as large as one. */
    public static List<Node> all(InputText text) {
        var documents = new ArrayList<Node>();
        read(text, false, documents::add);
        return documents;
    }

    /** Those of a text that is a manifest's value; empty where it is not YAML. */
    public static Optional<List<Node>> ofEmbedded(String text) {
        try {
            return Optional.of(all(InputText.of("", text)));
        } catch (YAMLException | Failure e) {
            return Optional.empty();
        }
    }

    /** The value of a scalar; empty for any other node. */
    public static String text(Node node) {
        return node instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    /** Whether neither quotes nor {@code !!str} make it text. */
    public static boolean isUntyped(ScalarNode scalar) {
        // A scalar spans more than its value where a tag or an anchor comes first; only then can !!str be explicit.
        int anchor = scalar.getAnchor() == null ? 0 : scalar.getAnchor().length() + "& ".length();
        boolean tagged = scalar.getEndMark().getIndex() - scalar.getStartMark().getIndex()
                >= anchor + "!!str ".length() + scalar.getValue().length();
        return scalar.isPlain() && !(tagged && scalar.getTag().equals(Tag.STR));
    }

    /** The parser's events. Unlike nodes, they tell where an alias is. */
    public static Parser events(InputText text) {
        return new YamlNodes(text).new LimitedParser(options(), false);
    }

    private static void read(InputText text, boolean oneAtATime, Consumer<Node> document) {
        if (InputLimit.FILE.isExceededBy(text.content().length())) {
            throw Failure.invalid(
                    text.name() + ": this is larger than the limit of " + InputLimit.FILE + ".", "Split it.");
        }
        LoaderOptions options = options();
        var composer =
                new Composer(new YamlNodes(text).new LimitedParser(options, oneAtATime), new Resolver(), options);
        try {
            while (composer.checkNode()) {
                document.accept(composer.getNode());
            }
        } catch (ReaderException e) {
            throw forbiddenCharacter(text, e);
        }
    }

    /** The parser does not tell the line, and its position counts from its buffer's start. */
    public static Failure forbiddenCharacter(InputText text, ReaderException e) {
        long breaks = text.content()
                .codePoints()
                .takeWhile(c -> c != e.getCodePoint())
                .filter(c -> c == '\n')
                .count();
        return Failure.invalid(
                        String.format(
                                Locale.ROOT,
                                "%s: the character U+%04X is not allowed.",
                                text.location((int) breaks + 1),
                                e.getCodePoint()),
                        "Remove it, or save the file as UTF-8.")
                .causedBy(e);
    }

    private static LoaderOptions options() {
        // InputLimit replaces these limits, and its errors name a line.
        var options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        options.setNestingDepthLimit(Integer.MAX_VALUE);
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        return options;
    }

    static Failure tooDeep(String place) {
        return Failure.invalid(
                place + ": this is nested over " + InputLimit.DEPTH + " levels deep.",
                "Reduce the nesting, and check for a YAML alias that refers to itself.");
    }

    private final class LimitedParser extends ParserImpl {
        private final boolean oneAtATime;
        private int depth;
        private int nodes;

        LimitedParser(LoaderOptions options, boolean oneAtATime) {
            super(stream, options);
            this.oneAtATime = oneAtATime;
        }

        @Override
        public Event getEvent() {
            Event event = super.getEvent();
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            nodes = oneAtATime && event instanceof DocumentStartEvent
                    ? 0
                    : nodes + (event instanceof NodeEvent ? 1 : 0);
            if (InputLimit.DEPTH.isExceededBy(depth)) {
                throw tooDeep(place(event));
            }
            if (InputLimit.DOCUMENT.isExceededBy(nodes)) {
                throw Failure.invalid(
                        place(event) + ": this document has over " + InputLimit.DOCUMENT + " keys and values.",
                        "Split it; in place of a List, put --- between the objects.");
            }
            return event;
        }

        private String place(Event event) {
            return text.location(event.getStartMark().getLine() + 1);
        }
    }

    /** SnakeYAML asks for more whenever it has looked to the end of what it has, so this sees how far it looks ahead. */
    private final class LookaheadLimitedReader extends Reader {
        private int position;
        private int codePoints;

        @Override
        public int read(char[] buffer, int offset, int length) {
            if (Thread.currentThread().isInterrupted()) {
                throw new Deadline.Aborted();
            }
            if (InputLimit.WORD.isExceededBy(codePoints - stream.getIndex())) {
                throw Failure.invalid(
                        text.location(stream.getLine() + 1) + ": this text is longer than " + InputLimit.WORD
                                + " without a space or line break.",
                        "Break it into lines, or keep it in the repository that Argo CD deploys.");
            }
            int start = position;
            position = Math.min(text.content().length(), start + length);
            text.content().getChars(start, position, buffer, offset);
            codePoints += text.content().codePointCount(start, position);
            return position == start ? -1 : position - start;
        }

        @Override
        public void close() {}
    }
}
