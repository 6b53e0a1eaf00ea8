package io.jenkins.plugins.gitopsapply.git.transport;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.io.IOException;
import java.util.List;
import org.eclipse.jgit.errors.PackProtocolException;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A Git service ended an exchange with an error of its own. */
@Restricted(NoExternalUse.class)
public final class HostRefusal extends Failure {
    private static final long serialVersionUID = 1;

    private HostRefusal(String what, List<String> messages) {
        super(
                "The Git host refused " + what + ":",
                messages,
                "Check that the repository exists (it may be empty), and that the credential has this permission on it.");
    }

    /** A refusal if the host gave a reason, and otherwise a lost connection. */
    static Failure of(String what, IOException e, List<String> errorOutput) {
        String message = String.valueOf(e.getMessage());
        if (errorOutput.isEmpty() && !(e instanceof PackProtocolException)) {
            return new TransientFailure(
                            "The connection was lost during " + what + ": " + message, "Check the Git host.")
                    .causedBy(e);
        }
        return new HostRefusal(what, errorOutput.isEmpty() ? message.lines().toList() : errorOutput).causedBy(e);
    }

    /** Whether Git's own words say that it does not have, or does not give out, a wanted object. */
    public boolean isAboutMissingObject() {
        return explanation().details().stream().anyMatch(line -> line.contains("not our ref"));
    }
}
