package io.jenkins.plugins.gitopsapply.argocd.client;

import io.jenkins.plugins.gitopsapply.net.Endpoint;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * An Argo CD and the way in.
 *
 * @param awaitServer whether first contact waits, until the deadline, for a server that is still starting
 */
public record Connection(Endpoint endpoint, Login login, boolean awaitServer) implements Serializable {
    public List<String> secrets() {
        return Stream.concat(Stream.of(login.secret()), endpoint.secrets().stream())
                .toList();
    }
}
