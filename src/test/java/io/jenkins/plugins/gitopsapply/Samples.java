package io.jenkins.plugins.gitopsapply;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded random input for property tests. A failure names its seed, and {@code -Dsamples=N} tries more. */
public final class Samples {
    private final SplittableRandom random;

    private Samples(long seed) {
        random = new SplittableRandom(seed);
    }

    public static void forEach(int count, Consumer<Samples> property) {
        for (int seed = 0; seed < Integer.getInteger("samples", count); seed++) {
            try {
                property.accept(new Samples(seed));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("With the seed " + seed + ": " + e, e);
            }
        }
    }

    /** For a property that says whether its input was accepted. Without one in twenty accepted, it would prove little. */
    public static void forEachAcceptingSome(int count, Predicate<Samples> property) {
        var accepted = new ArrayList<Boolean>();
        forEach(count, samples -> accepted.add(property.test(samples)));
        assertThat(Collections.frequency(accepted, true))
                .as("accepted of %d samples", accepted.size())
                .isGreaterThan(accepted.size() / 20);
    }

    /** What a parser gives, or nothing where it refuses in the proper way. */
    public static <T> Optional<T> unlessRefused(Supplier<T> parse) {
        try {
            return Optional.of(parse.get());
        } catch (Failure e) {
            assertThat(e.explanation().remedy()).isNotBlank();
            return Optional.empty();
        }
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    public boolean oneIn(int count) {
        return below(count) == 0;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    public String pick(String... choices) {
        return pick(List.of(choices));
    }

    /** One to {@code most} of the pieces, joined. */
    public String join(int most, String... pieces) {
        return Stream.generate(() -> pick(pieces)).limit(1L + below(most)).collect(joining());
    }

    public String word() {
        return join(6, "a", "b", "k", "z") + join(2, "0", "7", "x");
    }

    /** The text after a slip or two of the keyboard. */
    public String garbled(String text) {
        var result = new StringBuilder(text);
        for (int slips = 1 + below(2); slips > 0; slips--) {
            int at = below(result.length() + 1);
            String slip = oneIn(3) ? "" : join(1, "[]{}:@/\\.,*~$%#&=-\"' \t\n09aé".split(""));
            result.replace(at, Math.min(result.length(), at + below(3)), slip);
        }
        return result.toString();
    }
}
