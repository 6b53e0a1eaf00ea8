package io.jenkins.plugins.gitopsapply.net;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A failure that may pass. If it was a write that failed, the server may still have acted on it. */
@Restricted(NoExternalUse.class)
public class TransientFailure extends Failure {
    private static final long serialVersionUID = 1;

    public TransientFailure(String cause, String remedy) {
        super(ErrorCode.UNAVAILABLE, cause, remedy);
    }

    /** For a failure that is final elsewhere, but may pass here. */
    @SuppressWarnings("this-escape") // No subclass overrides initCause.
    public TransientFailure(Failure failure) {
        super(failure.explanation());
        initCause(failure);
    }

    @Override
    public boolean isTransient() {
        return true;
    }
}
