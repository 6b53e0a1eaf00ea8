package io.jenkins.plugins.gitopsapply.review.render;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One text in two renders, cut into the parts that stay and those that are random. A word is never cut. */
record RandomText(List<Part> parts) {
    private static final String MARK = "(random)";
    /** Longer ones are keys and certificates, whose lengths are random too. */
    private static final int LONGEST_MEASURED = 128;

    private static final Pattern TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d[T ])?\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?( [+-]\\d{4} \\w+ m=\\+[\\d.]+)?|([12]\\d{9}|20\\d{12})\\b");
    /** Two times, PEM bodies or long Base64 texts have parts in common by chance, so each is one word. */
    private static final Pattern WORD = Pattern.compile(
            "(?s)" + TIME + "|(?<=-----\\n)[\\p{Alnum}+/=\\s]+(?=-----END)|[\\p{Alnum}+/]{60,}=*|\\p{Alnum}+|.");
    /** What cuts a text, from lines down to words. Base64 has only the last, so it cannot disturb the earlier ones. */
    private static final List<Predicate<String>> SEPARATORS = Stream.of("\\n", "\\s", "[^\\p{Alnum}+/.]", "(?s).*")
            .map(regex -> Pattern.compile(regex).asMatchPredicate())
            .toList();

    record Part(String one, String other) {
        boolean isRandom() {
            return !one.equals(other);
        }

        /** Zero unless both have one length that a template is likely to have chosen. */
        int length() {
            boolean chosen = one.length() == other.length()
                    && one.length() <= LONGEST_MEASURED
                    && !one.matches("[\\d\\W]*")
                    && !TIME.matcher(one).find();
            return chosen ? one.length() : 0;
        }

        Part plus(Part next) {
            return new Part(one + next.one, other + next.other);
        }
    }

    static RandomText of(String one, String other) {
        var parts = new ArrayList<Part>();
        cut(words(one).toList(), words(other).toList(), 0, parts);
        return new RandomText(List.copyOf(parts));
    }

    private static Stream<String> words(String text) {
        return WORD.matcher(text).results().map(MatchResult::group);
    }

    private static void cut(List<String> one, List<String> other, int level, List<Part> parts) {
        if (level == SEPARATORS.size() || one.equals(other)) {
            add(new Part(String.join("", one), String.join("", other)), parts);
            return;
        }
        List<List<String>> ones = split(one, SEPARATORS.get(level));
        List<List<String>> others = split(other, SEPARATORS.get(level));
        if (ones.size() == others.size()) {
            IntStream.range(0, ones.size()).forEach(i -> cut(ones.get(i), others.get(i), level + 1, parts));
            return;
        }
        int shorter = Math.min(ones.size(), others.size());
        int start = 0;
        int end = 0;
        int same = 0;
        for (; same < shorter && ones.get(same).equals(others.get(same)); same++) {
            start += ones.get(same).size();
        }
        for (int n = 1; same + n <= shorter && ones.get(ones.size() - n).equals(others.get(others.size() - n)); n++) {
            end += ones.get(ones.size() - n).size();
        }
        cut(one.subList(0, start), other.subList(0, start), level, parts);
        cut(one.subList(start, one.size() - end), other.subList(start, other.size() - end), level + 1, parts);
        cut(one.subList(one.size() - end, one.size()), other.subList(other.size() - end, other.size()), level, parts);
    }

    /** Each separator is a piece of its own. */
    private static List<List<String>> split(List<String> words, Predicate<String> isSeparator) {
        var pieces = new ArrayList<List<String>>();
        int start = 0;
        for (int i = 0; i < words.size(); i++) {
            if (isSeparator.test(words.get(i))) {
                pieces.add(words.subList(start, i));
                pieces.add(words.subList(i, i + 1));
                start = i + 1;
            }
        }
        pieces.add(words.subList(start, words.size()));
        return pieces;
    }

    /** Random parts with only punctuation between them are one. */
    private static void add(Part part, List<Part> parts) {
        int last = parts.size() - 1;
        while (part.isRandom()
                && last >= 0
                && !parts.get(last).isRandom()
                && parts.get(last).one().matches("[\\p{Punct}\\s]*")) {
            last--;
        }
        boolean continues = part.isRandom() && last >= 0 && parts.get(last).isRandom();
        parts.add(part);
        if (continues) {
            List<Part> joined = parts.subList(last, parts.size());
            Part all = joined.stream().reduce(Part::plus).orElseThrow();
            joined.clear();
            parts.add(all);
        }
    }

    private Stream<Part> random() {
        return parts.stream().filter(Part::isRandom);
    }

    String marked() {
        return parts.stream().map(part -> part.isRandom() ? MARK : part.one()).collect(joining());
    }

    /** With the lengths of the random parts, if only those tell the two apart. */
    String markedBeside(RandomText other) {
        List<Integer> lengths = random().map(Part::length).toList();
        List<Integer> others = other.random().map(Part::length).toList();
        boolean otherLength = marked().equals(other.marked())
                && IntStream.range(0, Math.min(lengths.size(), others.size()))
                        .anyMatch(i -> lengths.get(i) > 0
                                && others.get(i) > 0
                                && !lengths.get(i).equals(others.get(i)));
        return otherLength
                ? parts.stream()
                        .map(part -> part.isRandom() ? "(random, " + part.one().length() + " characters)" : part.one())
                        .collect(joining())
                : marked();
    }

    boolean differsOnlyInTimes() {
        return random().flatMap(part -> Stream.of(part.one(), part.other())).allMatch(TIME.asMatchPredicate());
    }

    /** Whether the same is random in both, with the same lengths. */
    boolean hasFormOf(RandomText other) {
        return marked().equals(other.marked())
                && random().map(Part::length)
                        .toList()
                        .equals(other.random().map(Part::length).toList());
    }

    /** The words under the marks that both renders have, as where only their order is random. */
    static Set<String> movedWords(List<RandomText> texts) {
        Function<Function<Part, String>, Set<String>> wordsOf = render -> texts.stream()
                .flatMap(RandomText::random)
                .map(render)
                .flatMap(RandomText::words)
                .filter(word -> word.length() > 1)
                .collect(toSet());
        return wordsOf.apply(Part::one).stream()
                .filter(wordsOf.apply(Part::other)::contains)
                .collect(toSet());
    }
}
