package io.jenkins.plugins.gitopsapply;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The first items of a list that may be too long for a message, and the number of the others. */
@Restricted(NoExternalUse.class)
public final class ShortList {
    private ShortList() {}

    /** Such as "a, b and 3 more". */
    public static <T> String inSentence(Collection<T> items, int most, Function<T, String> text) {
        String named = items.stream().limit(most).map(text).collect(joining(", "));
        return items.size() > most ? named + " and " + (items.size() - most) + " more" : named;
    }

    /** A line for each of the first items, and then one such as "And 3 more." */
    public static <T> List<String> asLines(Collection<T> items, int most, Function<T, String> text) {
        return asLines(items, most, text, "");
    }

    /**
     * The same, with more words about the others.
     *
     * @param ending completes "And 3 more…"
     */
    public static <T> List<String> asLines(Collection<T> items, int most, Function<T, String> text, String ending) {
        Stream<String> rest = items.size() > most
                ? Stream.of("And " + (items.size() - most) + " more" + ending + ".")
                : Stream.empty();
        return Stream.concat(items.stream().limit(most).map(text), rest).toList();
    }
}
