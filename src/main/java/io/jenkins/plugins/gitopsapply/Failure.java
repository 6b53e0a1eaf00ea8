package io.jenkins.plugins.gitopsapply;

import java.util.List;

/** An expected way to fail, told as its cause, any details, and what to do. Users never see its stack trace. */
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Explanation explanation;

    public Failure(String cause, String remedy) {
        this(new Explanation(cause, List.of(), remedy));
    }

    public Failure(String cause, List<String> details, String remedy) {
        this(new Explanation(cause, details, remedy));
    }

    public Failure(Explanation explanation) {
        super(explanation.text());
        this.explanation = explanation;
    }

    public Explanation explanation() {
        return explanation;
    }

    /** Whether the same attempt may succeed later. */
    public boolean isTransient() {
        return false;
    }
}
