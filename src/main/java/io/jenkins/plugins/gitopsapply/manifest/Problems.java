package io.jenkins.plugins.gitopsapply.manifest;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** All that is wrong with the input, so that it can be reported at once. Each problem ends with its remedy. */
@Restricted(NoExternalUse.class)
public final class Problems {
    private static final int MAX_SHOWN = 100;

    private final Set<String> found = Collections.synchronizedSet(new LinkedHashSet<>());

    public void add(String problem) {
        found.add(problem);
    }

    /** A problem with the value at a JSON pointer. */
    public void add(Document document, String pointer, String problem) {
        add(document.about(pointer, problem));
    }

    /** As {@link #add(Document, String, String)}, for a sentence that begins with the path of that value. */
    public void addAbout(Document document, String pointer, String rest) {
        add(document, pointer, Document.dotted(pointer) + " " + rest);
    }

    /** Runs a check, and keeps its failure as a problem. */
    public void collect(Runnable check) {
        try {
            check.run();
        } catch (Failure e) {
            add(e.explanation().line());
        }
    }

    public boolean isEmpty() {
        return found.isEmpty();
    }

    public Optional<Failure> failure() {
        List<String> all = List.copyOf(found);
        if (all.size() < 2) {
            return all.stream()
                    .findFirst()
                    .map(only -> Failure.invalid(only, "Nothing was written. Fix this and run again."));
        }
        String shown = all.size() > MAX_SHOWN ? "; the first " + MAX_SHOWN + " are:" : ":";
        return Optional.of(new Failure(new Explanation(
                "The input has " + all.size() + " problems" + shown,
                all.subList(0, Math.min(MAX_SHOWN, all.size())),
                "Nothing was written. Fix these and run again.",
                ErrorCode.INVALID_INPUT)));
    }

    public void throwIfAny() {
        failure().ifPresent(failure -> {
            throw failure;
        });
    }
}
