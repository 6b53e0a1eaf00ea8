package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import io.jenkins.plugins.gitopsapply.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a file, seen as lines. Positions count Java characters. */
record SourceText(String text, boolean json) {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern BLANKS_AND_COMMENTS = Pattern.compile("(?:\\s++|#.*+)*+");

    static SourceText of(String text) {
        String content =
                text.substring(text.startsWith(BYTE_ORDER_MARK) ? 1 : 0).stripLeading();
        return new SourceText(text, (content.startsWith("{") || content.startsWith("[")) && Json.isValid(content));
    }

    /** A line break beyond the end. */
    char charAt(int at) {
        return at < text.length() ? text.charAt(at) : '\n';
    }

    long line(int at) {
        return 1 + text.chars().limit(at).filter(c -> c == '\n').count();
    }

    int lineStart(int at) {
        return Math.max(text.lastIndexOf('\n', at - 1) + 1, text.startsWith(BYTE_ORDER_MARK) ? 1 : 0);
    }

    /** Where the line's break starts. */
    int lineEnd(int at) {
        int end = at;
        while (charAt(end) != '\n' && charAt(end) != '\r') {
            end++;
        }
        return end;
    }

    int column(int at) {
        return at - lineStart(at);
    }

    /** The blanks that start the line. */
    String indentation(int at) {
        String line = text.substring(lineStart(at), lineEnd(at));
        return line.substring(0, line.length() - line.stripLeading().length());
    }

    boolean startsLine(int at) {
        return text.substring(lineStart(at), at).isBlank();
    }

    String restOfLine(int at) {
        return text.substring(at, lineEnd(at));
    }

    /** The next position that is neither blank nor in a comment. */
    int nextToken(int at) {
        Matcher skipped = BLANKS_AND_COMMENTS.matcher(text).region(at, text.length());
        return skipped.lookingAt() ? skipped.end() : at;
    }

    /** The line break that is used at this position. */
    String lineBreak(int at) {
        int next = text.indexOf('\n', at);
        return text.startsWith("\r\n", (next < 0 ? text.lastIndexOf('\n') : next) - 1) ? "\r\n" : "\n";
    }

    SourceText replace(int start, int end, String replacement) {
        return new SourceText(text.substring(0, start) + replacement + text.substring(end), json);
    }

    /** Inserts lines that are separated by line feeds, with the line breaks of this text. */
    SourceText insert(int at, String lines) {
        return replace(at, at, lines.replace("\n", lineBreak(at)));
    }

    /** Removes whole lines. A text that had no last line break still has none. */
    SourceText removeLines(int start, int end) {
        int from = lineStart(start);
        int to = lineEnd(end);
        if (to < text.length()) {
            return replace(from, Math.min(text.length(), to + lineBreak(to).length()), "");
        }
        return replace(
                text.startsWith("\n", from - 1) ? from - lineBreak(from - 1).length() : from, to, "");
    }
}
