package io.jenkins.plugins.gitopsapply;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Why something failed and what to do about it. */
@Restricted(NoExternalUse.class)
public record Explanation(String cause, List<String> details, String remedy, ErrorCode code) implements Serializable {
    private static final int MOST_FRAMES = 5;
    private static final int MOST_CAUSES = 5;

    public Explanation {
        details = List.copyOf(details);
        // A stored report may lack the key.
        code = requireNonNullElse(code, ErrorCode.FAILED);
    }

    public Explanation(String cause, List<String> details, String remedy) {
        this(cause, details, remedy, ErrorCode.FAILED);
    }

    public static Explanation of(Throwable thrown) {
        if (thrown instanceof Failure failure) {
            return failure.explanation();
        }
        if (thrown instanceof OutOfMemoryError) {
            return new Explanation(
                    "Java ran out of memory.",
                    List.of(),
                    "Give it a larger heap (-Xmx), or work on fewer objects at a time.");
        }
        List<String> trace = Stream.concat(
                        frames(thrown),
                        causes(thrown).flatMap(cause -> Stream.concat(Stream.of("Caused by: " + cause), frames(cause))))
                .toList();
        return new Explanation(
                "Unexpected error: " + thrown,
                trace,
                "This is a bug in GitOps Apply. Please report it.",
                ErrorCode.UNEXPECTED);
    }

    /** What led to an exception, the nearest first. */
    public static Stream<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .skip(1)
                .limit(MOST_CAUSES);
    }

    private static Stream<String> frames(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace()).limit(MOST_FRAMES).map(frame -> "at " + frame);
    }

    public Explanation map(UnaryOperator<String> change) {
        return new Explanation(change.apply(cause), details.stream().map(change).toList(), change.apply(remedy), code);
    }

    public Explanation withDetails(List<String> more) {
        return new Explanation(
                cause, Stream.concat(details.stream(), more.stream()).toList(), remedy, code);
    }

    public Explanation withCode(ErrorCode value) {
        return new Explanation(cause, details, remedy, value);
    }

    /** The cause and the remedy on one line. */
    public String line() {
        return cause + " " + remedy;
    }

    public String text() {
        return cause + details.stream().map(line -> "\n  " + line).collect(joining()) + "\n" + remedy;
    }
}
