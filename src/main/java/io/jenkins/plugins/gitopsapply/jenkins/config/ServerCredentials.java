package io.jenkins.plugins.gitopsapply.jenkins.config;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.cloudbees.plugins.credentials.CredentialsScope;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.util.List;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Where the credentials of a configured server come from, and whether they may be sent to an agent. Only a global server
 * with limits may have System-scoped ones.
 *
 * @param ownIds those of the server's own credentials that the build needs
 * @param jobsOwn the id of a credential that the job has chosen
 */
@Restricted(NoExternalUse.class)
public record ServerCredentials(
        ConfiguredServer server,
        List<String> ownIds,
        @Nullable String jobsOwn,
        boolean globalAndLimited) {
    public ServerCredentials {
        ownIds = List.copyOf(ownIds);
    }

    /** @param global whether Jenkins defines the server, and not a folder */
    public static ServerCredentials of(
            ConfiguredServer server, boolean global, List<String> ownIds, @Nullable String jobsOwn) {
        return new ServerCredentials(server, ownIds, jobsOwn, global && server.isLimited());
    }

    /** Keeps the work on the controller if it needs a credential that a job could read on its agent. */
    public BuildContext place(BuildContext build) {
        if (!globalAndLimited || mayHaveSystemCredentials(build) || !needsSystemCredentials()) {
            return build;
        }
        try (RunLog log = build.console()) {
            log.print("Calling the " + server.title() + " from the controller: it has a System-scoped credential, and "
                    + argument("allowSystemCredentialsOnAgents") + " is not set.");
        }
        return build.withoutAgent();
    }

    /** @param build as {@link #place} has given it */
    public CredentialSource source(BuildContext build) {
        return globalAndLimited
                ? new CredentialSource.OfLimitedServer(build.run(), jobsOwn, mayHaveSystemCredentials(build))
                : build.credentials();
    }

    private boolean mayHaveSystemCredentials(BuildContext build) {
        return build.onController() || server.isAllowSystemCredentialsOnAgents();
    }

    private boolean needsSystemCredentials() {
        return new CredentialSource.OfGroup(Jenkins.get())
                .all("")
                .anyMatch(each -> each.getScope() == CredentialsScope.SYSTEM && ownIds.contains(each.getId()));
    }
}
