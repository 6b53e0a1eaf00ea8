package io.jenkins.plugins.gitopsapply.jenkins.config;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.cloudbees.plugins.credentials.CredentialsScope;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.util.List;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;

/**
 * A configured server, and what its limits allow a build that has named it.
 *
 * @param login the id of a credential of the job's, to use in place of the server's own
 * @param globalAndLimited whether it is a global server with limits, and so may have System-scoped credentials
 */
public record NamedServer(ArgoCdServer server, @Nullable String login, boolean globalAndLimited) {
    /** The server of this name or, given none, the only one. */
    public static NamedServer find(BuildContext build, @Nullable String name, @Nullable String login) {
        ArgoCdServer server = Servers.pick(build.run().getParent(), name);
        return new NamedServer(
                server,
                login,
                server.isLimited()
                        && GitOpsConfiguration.get().getArgocdServers().contains(server));
    }

    public void checkMayWrite() {
        if (server.isReadOnly()) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    "The Argo CD server \"" + server.getName() + "\" is read-only in this Jenkins.",
                    "Set " + argument("action") + " to plan and leave out " + argument("previewByCopy")
                            + ", or use a server that allows writes.");
        }
    }

    public void checkMayIssueTokens() {
        if (server.isLimited() && !server.isAllowTokens()) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    "The Argo CD server \"" + server.getName() + "\" is "
                            + (server.isReadOnly() ? "read-only" : "limited to some folders")
                            + " in this Jenkins, and a token would not have that limit.",
                    "Ask an administrator to set " + argument("allowTokens")
                            + " on that server, or use another server.");
        }
    }

    /** Keeps the work on the controller if it needs a credential that a job could read on its agent. */
    public BuildContext place(BuildContext build) {
        if (!globalAndLimited || mayHaveSystemCredentials(build) || !needsSystemCredentials()) {
            return build;
        }
        try (RunLog log = build.console()) {
            log.print("Calling the Argo CD server \"" + server.getName()
                    + "\" from the controller: it has a System-scoped credential, and "
                    + argument("allowSystemCredentialsOnAgents") + " is not set.");
        }
        return build.withoutAgent();
    }

    /** @param build as {@link #place} has given it */
    public ArgoCdConnection connect(BuildContext build) {
        return server.connect(
                globalAndLimited
                        ? new CredentialSource.OfLimitedServer(build.run(), login, mayHaveSystemCredentials(build))
                        : build.credentials(),
                login,
                build.localAccess());
    }

    private boolean mayHaveSystemCredentials(BuildContext build) {
        return build.onController() || server.isAllowSystemCredentialsOnAgents();
    }

    private boolean needsSystemCredentials() {
        List<String> ids = new ServerConnector(server, login).ownCredentialsIds();
        return new CredentialSource.OfGroup(Jenkins.get())
                .all("")
                .anyMatch(each -> each.getScope() == CredentialsScope.SYSTEM && ids.contains(each.getId()));
    }
}
