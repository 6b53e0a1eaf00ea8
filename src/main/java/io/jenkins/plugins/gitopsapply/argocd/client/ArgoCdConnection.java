package io.jenkins.plugins.gitopsapply.argocd.client;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How to reach an Argo CD and log in to it.
 *
 * @param endpoint with a {@code cluster}, its URL is not contacted: it only gives the root path, and links to pages
 * @param awaitServer whether the first request waits, until the deadline, for a server that is still starting
 * @param cluster null for an Argo CD that is reached at its own address
 */
@Restricted(NoExternalUse.class)
public record ArgoCdConnection(
        Endpoint endpoint,
        ArgoCdLogin login,
        boolean awaitServer,
        @Nullable ArgoCdInstallation cluster) implements Serializable {
    /** Where {@code argocd admin dashboard} and the usual {@code kubectl port-forward} show an unexposed Argo CD. */
    public static final String UNEXPOSED_URL = "http://localhost:8080";

    public ArgoCdConnection {
        if (login instanceof ArgoCdLogin.CoreLogin && cluster == null) {
            throw Failure.invalid(
                    argument("core") + " needs a kubeconfig.",
                    "Pass one with " + argument("kubeconfigCredentialsId") + ".");
        }
    }

    public ArgoCdConnection(Endpoint endpoint, ArgoCdLogin login, boolean awaitServer) {
        this(endpoint, login, awaitServer, null);
    }

    /** The same server, as another user. */
    public ArgoCdConnection as(ArgoCdLogin other) {
        return new ArgoCdConnection(endpoint, other, awaitServer, cluster);
    }

    public ArgoCdConnection awaiting() {
        return new ArgoCdConnection(endpoint, login, true, cluster);
    }

    public List<String> secrets() {
        return Stream.concat(Stream.of(login.secret()), endpoint.secrets().stream())
                .filter(secret -> !secret.isEmpty())
                .toList();
    }
}
