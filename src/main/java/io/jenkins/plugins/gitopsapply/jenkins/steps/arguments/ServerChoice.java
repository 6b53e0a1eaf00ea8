package io.jenkins.plugins.gitopsapply.jenkins.steps.arguments;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.NamedServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Finds the Argo CD that a step's arguments choose, and connects to it. */
@Restricted(NoExternalUse.class)
public record ServerChoice(ConnectionArguments arguments) {
    /** Whether it is a configured server, and not one that the arguments describe. */
    public boolean isNamed() {
        return arguments.getServerUrl() == null && arguments.getKubeconfigCredentialsId() == null;
    }

    /** Empty where the arguments describe the server. */
    public Optional<NamedServer> named(BuildContext build) {
        List<String> given = describingArguments();
        // A job must not be able to send a named server's credential somewhere else, or weaken its TLS.
        if (!given.isEmpty() && (arguments.getServer() != null || isNamed())) {
            throw Failure.invalid(
                    String.join(" and ", given) + " cannot change a named server.",
                    "To connect to another server, set " + argument("serverUrl") + " or "
                            + argument("kubeconfigCredentialsId") + ", and leave out " + argument("server") + ".");
        }
        return isNamed()
                ? Optional.of(NamedServer.find(build, arguments.getServer(), arguments.getCredentialsId()))
                : Optional.empty();
    }

    /** The build, kept on the controller if the server's credentials must stay there. */
    public BuildContext place(BuildContext build) {
        return named(build).map(server -> server.place(build)).orElse(build);
    }

    /** @param build as {@link #place} has given it */
    public ArgoCdConnection connect(BuildContext build) {
        ArgoCdConnection connection = named(build)
                .map(server -> server.connect(build))
                .orElseGet(() ->
                        described().connect(build.credentials(), arguments.getCredentialsId(), build.localAccess()));
        return arguments.isWaitForServer() ? connection.awaiting() : connection;
    }

    private List<String> describingArguments() {
        return Stream.of(
                        Map.entry("serverUrl", arguments.getServerUrl() != null),
                        Map.entry("caCertificate", arguments.getCaCertificate() != null),
                        Map.entry("insecure", arguments.isInsecure()),
                        Map.entry("kubeconfigCredentialsId", arguments.getKubeconfigCredentialsId() != null),
                        Map.entry("portForward", arguments.isPortForward()),
                        Map.entry("portForwardNamespace", arguments.getPortForwardNamespace() != null),
                        Map.entry("core", arguments.isCore()))
                .filter(Map.Entry::getValue)
                .map(given -> argument(given.getKey()))
                .toList();
    }

    private ArgoCdServer described() {
        var server = new ArgoCdServer("", arguments.getServerUrl());
        server.setCaCertificate(arguments.getCaCertificate());
        server.setInsecure(arguments.isInsecure());
        server.setKubeconfigCredentialsId(arguments.getKubeconfigCredentialsId());
        server.setPortForward(arguments.isPortForward());
        server.setPortForwardNamespace(arguments.getPortForwardNamespace());
        server.setCore(arguments.isCore());
        return server;
    }
}
