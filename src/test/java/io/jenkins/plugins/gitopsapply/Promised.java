package io.jenkins.plugins.gitopsapply;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What users may have stored or written against a release, as files in {@code src/test/resources/promised}. A change
 * may add files and lines there, and never alter one.
 */
public final class Promised {
    private Promised() {}

    public static Path path(String file) {
        return Path.of("src/test/resources/promised", file);
    }

    public static String read(String file) {
        try {
            return Files.readString(path(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads JSON as a type, and checks that writing it again loses no value. */
    public static <T> T openWhole(JsonNode stored, Class<T> type) {
        T opened = Json.convert(stored, type);
        checkWhole(stored, opened);
        return opened;
    }

    /** Checks that the JSON of a value has all that was stored. */
    public static void checkWhole(JsonNode stored, Object opened) {
        assertThat(Leaves.of(stored)).isNotEmpty();
        assertThat(Leaves.of(Json.parse(Json.write(opened)))).containsAllEntriesOf(Leaves.of(stored));
    }

    /** Compares today's interface with its listing, a line for each promise. */
    public static void checkListing(String file, Stream<String> today) {
        var offered = new TreeSet<>(today.toList());
        var promised = new TreeSet<>(read(file).lines().toList());

        assertThat(promised.stream().filter(line -> !offered.contains(line)))
                .as("Users rely on these lines of %s, which no longer hold", file)
                .isEmpty();
        assertThat(offered.stream().filter(line -> !promised.contains(line)).collect(joining("\n")))
                .as("These are new: add them to %s", path(file))
                .isEmpty();
    }
}
