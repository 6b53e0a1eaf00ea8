package io.jenkins.plugins.gitopsapply.plan.masking;

import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;

/**
 * A secret part of a text.
 *
 * @param value what it means, without quotes or escapes
 */
record SecretSpan(int start, int end, String value) {
    static SecretSpan of(MatchResult match, int group) {
        return new SecretSpan(match.start(group), match.end(group), match.group(group));
    }

    /**
     * Replaces all the spans at once, since masking one could split another, whose rest would then show.
     *
     * @param mask gives what to show in place of a value
     */
    static String replace(String text, List<SecretSpan> spans, UnaryOperator<String> mask) {
        if (spans.isEmpty()) {
            return text;
        }
        List<SecretSpan> ordered = spans.stream()
                .sorted(Comparator.comparingInt(SecretSpan::start).thenComparingInt(span -> -span.end))
                .toList();
        var shown = new StringBuilder();
        int position = 0;
        for (SecretSpan span : ordered) {
            if (span.start >= position) {
                shown.append(text, position, span.start).append(mask.apply(span.value));
            }
            position = Math.max(position, span.end);
        }
        return shown.append(text, position, text.length()).toString();
    }
}
