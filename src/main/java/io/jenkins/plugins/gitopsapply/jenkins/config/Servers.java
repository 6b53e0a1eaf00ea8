package io.jenkins.plugins.gitopsapply.jenkins.config;

import hudson.model.Item;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.Spelling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The servers that a job can name. */
public record Servers(List<ArgoCdServer> all) {
    public static Servers visibleTo(@Nullable Item item) {
        return new Servers(GitOpsConfiguration.get().getArgocdServers());
    }

    public List<String> names() {
        return all.stream().map(ArgoCdServer::getName).toList();
    }

    /** The server of this name or, given none, the only one. Anything ambiguous is refused. */
    public ArgoCdServer pick(@Nullable String name) {
        List<ArgoCdServer> matches = all.stream()
                .filter(server -> name == null || server.getName().equals(name))
                .toList();
        if (matches.size() == 1) {
            return matches.get(0);
        }
        if (all.isEmpty()) {
            throw new Failure(
                    "No Argo CD server is configured.",
                    "Add one under Manage Jenkins > System > GitOps Apply, or give serverUrl and credentialsId.");
        }
        if (name == null) {
            throw new Failure(
                    "There are several Argo CD servers: " + String.join(", ", names()) + ".",
                    "Name one with `server`.");
        }
        throw matches.isEmpty()
                ? new Failure("There is no Argo CD server named \"" + name + "\".", Spelling.suggest(name, names()))
                : new Failure("Several Argo CD servers are named \"" + name + "\".", "Give each a name of its own.");
    }
}
