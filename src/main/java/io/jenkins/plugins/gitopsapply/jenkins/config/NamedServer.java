package io.jenkins.plugins.gitopsapply.jenkins.config;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A configured server, and what its limits allow a build that has named it. */
@Restricted(NoExternalUse.class)
public record NamedServer(ArgoCdServer server, ServerCredentials credentials) {
    /**
     * The server of this name or, given none, the only one.
     *
     * @param login the id of a credential of the job's, to use in place of the server's own
     */
    public static NamedServer find(BuildContext build, @Nullable String name, @Nullable String login) {
        ArgoCdServer server = Servers.pick(build.run().getParent(), name);
        boolean global = GitOpsConfiguration.get().getArgocdServers().contains(server);
        return new NamedServer(
                server,
                ServerCredentials.of(server, global, new ServerConnector(server, login).ownCredentialsIds(), login));
    }

    public void checkMayWrite() {
        if (server.isReadOnly()) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    "The Argo CD server \"" + server.getName() + "\" is read-only in this Jenkins.",
                    "Set " + argument("action") + " to plan, or use a server that allows writes. A plan with "
                            + argument("previewByCopy") + " also writes.");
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

    /** See {@link ServerCredentials#place}. */
    public BuildContext place(BuildContext build) {
        return credentials.place(build);
    }

    /** @param build as {@link #place} has given it */
    public ArgoCdConnection connect(BuildContext build) {
        return server.connect(credentials.source(build), credentials.jobsOwn(), build.localAccess());
    }
}
