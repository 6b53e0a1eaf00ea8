package io.jenkins.plugins.gitopsapply.plan.masking;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the values that a name marks as secret inside a text: a configuration file, a script or a command line. */
final class TextSecrets {
    /** A name and what joins it to a value. */
    private static final Pattern NAME = Pattern.compile(
            "(?<![\\w.-])(?<name>[\\w.-]{1,200}+)(?<quote>[\"']?)"
                    + "(?:[ \\t]*+(?:(?<colon>:(?:[ \\t]++|(?<=[\"']:)))|=(?![=~])>?[ \\t]*+)|(?<space>[ \\t]++)(?!-)|(?<tag>>))");

    private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"\\\\\\n]++|\\\\.)*+)\"|'([^'\\n]*+)'");
    private static final Pattern REST_OF_LINE = Pattern.compile("(.*\\S)");
    private static final Pattern LAST_WORD = Pattern.compile("(?m)(\\S++)[ \\t]*+$");
    private static final Pattern ELEMENT = Pattern.compile("([^<]++)</");
    /** It ends at a closing quote, or where the next setting begins. */
    private static final String END = "(?=[\"'](?:[,\\]}\\s]|$)|[;,&][\\w. -]{1,40}=|[,;]?[ \\t]*+$|";

    private static final Pattern WORD = Pattern.compile("(?m)(\\S+?)" + END + "[,;]?\\s)");
    private static final Pattern WORDS = Pattern.compile("(?m)(\\S.*?)(?<=\\S)" + END + "[ \\t](?:-|\\\\$|[\\w.]++=))");
    private static final Pattern BLOCK_HEADER = Pattern.compile("[|>][-+\\d]*");

    /** These are secret under any name. */
    private static final List<Pattern> ALWAYS_SECRET = List.of(
            Pattern.compile("-----BEGIN [A-Z ]*PRIVATE KEY-----\\s*+((?:[^-\\s]++|\\s++(?!-----)|-(?!----))++)"),
            Pattern.compile("(?i)\\bauthorization[\"']?[:= ]++[\"']?(?:bearer|basic|token) ([^\\s\"']++)"),
            // The data source name of Go's MySQL driver.
            Pattern.compile("(?<=\\w:)([^\\s:@]{1,200}+)@(?:tcp|unix)\\("));

    private final String text;

    private TextSecrets(String text) {
        this.text = text;
    }

    /**
     * @param yaml whether it is known to be YAML
     * @param depth how many texts it lies within
     */
    static List<SecretSpan> find(String written, boolean yaml, int depth) {
        if (written.chars().noneMatch(c -> ":= >\n".indexOf(c) >= 0)) {
            return List.of();
        }
        var finder = new TextSecrets(SecretReference.withoutTemplates(written));
        return finder.find(yaml || looksStructured(written), depth).stream()
                .map(span -> {
                    String part = written.substring(span.start(), span.end());
                    return part.contains("{{") ? new SecretSpan(span.start(), span.end(), part) : span;
                })
                .toList();
    }

    static boolean looksStructured(String text) {
        return text.contains("\n") || text.startsWith("{") || text.startsWith("[");
    }

    private List<SecretSpan> find(boolean structured, int depth) {
        var spans = new ArrayList<SecretSpan>();
        IntPredicate checked = offset -> false;
        if (structured) {
            var yaml = new YamlSecrets(text, depth);
            spans.addAll(yaml.spans());
            checked = yaml::hasKeyEndingAt;
        }
        Matcher name = NAME.matcher(text);
        for (int from = 0; name.find(from); ) {
            Optional<SecretSpan> value = checked.test(name.end("quote")) ? Optional.empty() : secretAfter(name);
            value.ifPresent(spans::add);
            from = value.map(SecretSpan::end).orElse(name.end());
        }
        ALWAYS_SECRET.forEach(pattern -> pattern.matcher(text)
                .results()
                .map(match -> SecretSpan.of(match, 1))
                .filter(span -> SecretScope.NAMED.hides(span.value()))
                .forEach(spans::add));
        return spans;
    }

    private Optional<SecretSpan> secretAfter(Matcher match) {
        String name = match.group("name");
        if ((match.group("space") != null && !name.startsWith("--")) || !SecretName.holdsSecret(name, "")) {
            return Optional.empty();
        }
        return value(match)
                .filter(span -> SecretName.holdsSecret(name, span.value()) && SecretScope.NAMED.hides(span.value()));
    }

    private Optional<SecretSpan> value(Matcher name) {
        int start = name.end();
        if (name.group("tag") != null) {
            return at(start, ELEMENT);
        }
        int before = name.start();
        while (before > 0 && " \t#-".indexOf(text.charAt(before - 1)) >= 0) {
            before--;
        }
        char previous = before == 0 ? '\n' : text.charAt(before - 1);
        if (name.group("colon") == null) {
            boolean wholeLine = previous == '\n' && name.group("space") == null;
            return at(start, QUOTED).or(() -> at(start, wholeLine ? WORDS : WORD));
        }
        if (previous == '\n') {
            int indent = name.start() - before;
            return at(start, REST_OF_LINE).map(line -> withBlock(line, indent));
        }
        // In the middle of a sentence, a colon that several words follow is only punctuation.
        return at(start, QUOTED).or(() -> at(start, "{,\"'".indexOf(previous) >= 0 ? WORDS : LAST_WORD));
    }

    /** Adds the lines of a block scalar to its header. */
    private SecretSpan withBlock(SecretSpan line, int indent) {
        if (!BLOCK_HEADER.matcher(line.value()).matches()) {
            return line;
        }
        Pattern block = Pattern.compile("(.*+(?:(?:\\R[ \\t]*+(?=\\R))*+\\R {" + (indent + 1) + "}.*+)*+)");
        return at(line.start(), block).orElse(line);
    }

    /** The first group that takes part in a match at this offset. */
    private Optional<SecretSpan> at(int offset, Pattern pattern) {
        Matcher match = pattern.matcher(text).region(offset, text.length());
        return match.lookingAt() ? Optional.of(SecretSpan.of(match, match.group(1) == null ? 2 : 1)) : Optional.empty();
    }
}
