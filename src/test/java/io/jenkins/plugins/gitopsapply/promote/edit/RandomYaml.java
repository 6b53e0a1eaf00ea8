package io.jenkins.plugins.gitopsapply.promote.edit;

import io.jenkins.plugins.gitopsapply.Samples;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import java.util.ArrayList;
import java.util.List;

/** Generates a YAML file in a random style, and knows where each of its scalars is. */
final class RandomYaml {
    /** @param key as {@code set} takes it */
    record GeneratedScalar(int document, KeyPath key, int start, int end) {}

    /** @param key that of a mapping */
    record GeneratedMapping(int document, KeyPath key) {}

    private final Samples samples;
    private final StringBuilder text = new StringBuilder();
    private final List<GeneratedScalar> scalars = new ArrayList<>();
    private final List<GeneratedMapping> mappings = new ArrayList<>();
    private final String lineBreak;
    private final int indent;
    private int document;
    private int names;

    RandomYaml(Samples samples) {
        this.samples = samples;
        lineBreak = samples.pick("\n", "\r\n");
        indent = 2 + samples.below(3);
        text.append(samples.oneIn(4) ? "\uFEFF" : "")
                .append(samples.pick("", "---" + lineBreak, "# 😀 top" + lineBreak));
        // SnakeYAML reads 1,024 characters at a time.
        text.append(samples.oneIn(8) ? "#" + "x".repeat(samples.below(2)) + "😀".repeat(600) + lineBreak : "");
        for (int count = 1 + samples.below(3); document < count; document++) {
            text.append(document == 0 ? "" : "---" + lineBreak).append("metadata: {name: d" + document + "}");
            endLine();
            text.append("shared: &shared {merged: 1}").append(lineBreak);
            mapping(KeyPath.ROOT, 0, false);
            text.append("last: end");
            text.append(document + 1 < count || samples.oneIn(2) ? lineBreak : "");
        }
    }

    String text() {
        return text.toString();
    }

    List<GeneratedScalar> scalars() {
        return scalars;
    }

    List<GeneratedMapping> mappings() {
        return mappings;
    }

    private void endLine() {
        text.append(samples.pick("", "", " # 𝒳 note: [a, b]", "  ")).append(lineBreak);
        text.append(samples.pick("", "", "", lineBreak, "# between" + lineBreak));
    }

    private void mapping(KeyPath path, int column, boolean afterDash) {
        mappings.add(new GeneratedMapping(document, path));
        for (int i = 0, count = 1 + samples.below(3); i < count; i++) {
            String key = samples.pick("k", "é😀") + names++;
            text.append(afterDash && i == 0 ? "" : " ".repeat(column))
                    .append(samples.oneIn(6) ? '"' + key + '"' : key)
                    .append(':');
            value(path.then(key), column);
        }
        if (samples.oneIn(6)) {
            text.append(" ".repeat(column)).append("<<: *shared");
            endLine();
        }
    }

    private void value(KeyPath path, int column) {
        int form = samples.below(path.size() < 3 ? 9 : 5);
        if (form == 0) {
            text.append(' ');
            int start = text.length();
            text.append(samples.pick("|", ">-", "|-"))
                    .append(lineBreak)
                    .append(" ".repeat(column + indent))
                    .append("one 😀");
            scalars.add(new GeneratedScalar(document, path, start, text.length()));
            text.append(lineBreak).append(samples.pick("", lineBreak));
        } else if (form == 1) {
            scalars.add(new GeneratedScalar(document, path, text.length(), text.length()));
            endLine();
        } else if (form < 6) {
            text.append(' ');
            flow(path, column, form == 5);
            endLine();
        } else if (form < 8) {
            text.append(samples.oneIn(4) ? " &a" + names++ : "");
            endLine();
            mapping(path, column + indent, false);
        } else {
            endLine();
            int dash = column + samples.below(2) * indent;
            for (int i = 0, count = 1 + samples.below(2); i < count; i++) {
                text.append(" ".repeat(dash)).append("- ");
                mapping(path.then(Integer.toString(i)), dash + 2, true);
            }
        }
    }

    private void flow(KeyPath path, int column, boolean collection) {
        if (!collection) {
            text.append(samples.oneIn(5) ? "&a" + names++ + " " : "");
            int start = text.length();
            text.append(samples.pick("old", "1.5", "7", "true", "~", "'it''s 😀'", "\"a\\tb # c\"", "two words"));
            scalars.add(new GeneratedScalar(document, path, start, text.length()));
            return;
        }
        boolean list = samples.oneIn(3);
        if (!list) {
            mappings.add(new GeneratedMapping(document, path));
        }
        String margin = lineBreak + " ".repeat(column + indent);
        String gap = samples.pick("", " ", margin, " # in" + margin);
        text.append(list ? '[' : '{');
        for (int i = 0, count = samples.below(3); i < count; i++) {
            String key = list ? Integer.toString(i) : "f" + names++;
            text.append(gap).append(list ? "" : key + ": ");
            flow(path.then(key), column + indent, path.size() < 4 && samples.oneIn(4));
            text.append(i + 1 < count || samples.oneIn(4) ? "," : "");
        }
        text.append(gap).append(list ? ']' : '}');
    }
}
