package io.jenkins.plugins.gitopsapply;

import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * An expected way to fail, told as its cause, any details, and what to do. Users never see its stack trace. Its
 * exception message spells arguments as a Pipeline does; other front ends show its {@link #explanation}.
 */
@Restricted(NoExternalUse.class)
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Explanation explanation;

    public Failure(String cause, String remedy) {
        this(ErrorCode.FAILED, cause, remedy);
    }

    public Failure(ErrorCode code, String cause, String remedy) {
        this(new Explanation(cause, List.of(), remedy, code));
    }

    public Failure(String cause, List<String> details, String remedy) {
        this(new Explanation(cause, details, remedy));
    }

    public Failure(Explanation explanation) {
        super(ArgumentNames.PIPELINE.spellIn(explanation.text()));
        this.explanation = explanation;
    }

    /** For an argument or a manifest that is wrong. */
    public static Failure invalid(String cause, String remedy) {
        return new Failure(ErrorCode.INVALID_INPUT, cause, remedy);
    }

    /** Keeps the exception behind this failure, for the verbose log. */
    public final Failure causedBy(Throwable thrown) {
        initCause(thrown);
        return this;
    }

    public Explanation explanation() {
        return explanation;
    }

    /** Whether the same attempt may succeed later. */
    public boolean isTransient() {
        return false;
    }
}
