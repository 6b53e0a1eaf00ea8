package io.jenkins.plugins.gitopsapply.review.render;

import io.jenkins.plugins.gitopsapply.ShortList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A sentence about an application. Its values may come from the pull request, so they are kept apart from its own words.
 *
 * @param sentence has {@code %s} for each value
 */
@Restricted(NoExternalUse.class)
public record Remark(String sentence, List<List<String>> values) {
    private static final int MOST_LISTED = 10;

    public Remark {
        values = List.copyOf(values);
    }

    /** @param values each is one thing, or a collection of things */
    static Remark of(String sentence, Object... values) {
        return new Remark(
                sentence,
                Stream.of(values)
                        .map(value -> (value instanceof Collection<?> several ? several : List.of(value))
                                .stream().map(Object::toString).toList())
                        .toList());
    }

    public String text(UnaryOperator<String> words, UnaryOperator<String> quote) {
        return words.apply(sentence)
                .formatted(values.stream()
                        .map(list -> ShortList.inSentence(list, MOST_LISTED, quote))
                        .toArray());
    }
}
