package io.jenkins.plugins.gitopsapply;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Why something failed and what to do about it. */
public record Explanation(String cause, List<String> details, String remedy) implements Serializable {
    public Explanation {
        details = List.copyOf(details);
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
        List<String> frames = Arrays.stream(thrown.getStackTrace())
                .limit(5)
                .map(frame -> "at " + frame)
                .toList();
        return new Explanation(
                "Unexpected error: " + thrown, frames, "This is a fault in GitOps Apply: please report it.");
    }

    public Explanation map(UnaryOperator<String> change) {
        return new Explanation(change.apply(cause), details.stream().map(change).toList(), change.apply(remedy));
    }

    public Explanation withDetails(List<String> more) {
        return new Explanation(
                cause, Stream.concat(details.stream(), more.stream()).toList(), remedy);
    }

    /** The cause and the remedy on one line. */
    public String line() {
        return cause + " " + remedy;
    }

    public String text() {
        return cause + details.stream().map(line -> "\n  " + line).collect(joining()) + "\n" + remedy;
    }
}
