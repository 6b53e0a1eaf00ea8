package io.jenkins.plugins.gitopsapply.jenkins.config;

import com.cloudbees.hudson.plugins.folder.AbstractFolder;
import hudson.model.Item;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.jenkins.Build;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.manifest.Spelling;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The servers that a job can name: its folders', the nearest first, and the global ones that are open to it. */
public record Servers(List<ArgoCdServer> all) {
    public static Servers visibleTo(@Nullable Item item) {
        var servers = new ArrayList<ArgoCdServer>();
        for (Object place = item; place instanceof Item inner; place = inner.getParent()) {
            if (place instanceof AbstractFolder<?> folder) {
                folder.getProperties()
                        .getAll(FolderServers.class)
                        .forEach(defined -> addUnlessHidden(defined.getArgocdServers(), item, servers));
            }
        }
        addUnlessHidden(GitOpsConfiguration.get().getArgocdServers(), item, servers);
        return new Servers(servers);
    }

    /** A name that a nearer folder has defined hides the same name further out. */
    private static void addUnlessHidden(List<ArgoCdServer> defined, @Nullable Item item, List<ArgoCdServer> nearer) {
        List<String> taken = new Servers(nearer).names();
        defined.stream()
                .filter(server -> !taken.contains(server.getName()) && (item == null || server.admits(item)))
                .forEach(nearer::add);
    }

    /**
     * Connects a build to the server of this name or, given none, the only one.
     *
     * @param login the id of a credential of the job's, to use in place of the server's own
     * @param writes whether the build means to change anything there
     */
    public static Connection connect(Build build, @Nullable String name, @Nullable String login, boolean writes) {
        ArgoCdServer server = visibleTo(build.run().getParent()).pick(name);
        if (writes && server.isReadOnly()) {
            throw new Failure(
                    "The Argo CD server \"" + server.getName() + "\" is read-only in this Jenkins.",
                    "Use action: 'plan', or a server that allows writes.");
        }
        boolean guarded = (server.isReadOnly() || !server.getFolders().isEmpty())
                && GitOpsConfiguration.get().getArgocdServers().contains(server);
        return server.connect(
                guarded ? new CredentialSource.OfGuardedServer(build.run(), login) : build.credentials(),
                login,
                build.machine());
    }

    public List<String> names() {
        return all.stream().map(ArgoCdServer::getName).toList();
    }

    /** Anything ambiguous is refused. */
    private ArgoCdServer pick(@Nullable String name) {
        List<ArgoCdServer> matches = all.stream()
                .filter(server -> name == null || server.getName().equals(name))
                .toList();
        if (matches.size() == 1) {
            return matches.get(0);
        }
        if (all.isEmpty()) {
            throw new Failure(
                    "No Argo CD server is configured for this job.",
                    "Add one under Manage Jenkins > System > GitOps Apply or on a folder, or give serverUrl and credentialsId.");
        }
        if (name == null) {
            throw new Failure(
                    "There are several Argo CD servers: " + String.join(", ", names()) + ".",
                    "Name one with `server`.");
        }
        throw matches.isEmpty()
                ? new Failure("This job has no Argo CD server named \"" + name + "\".", Spelling.suggest(name, names()))
                : new Failure("Several Argo CD servers are named \"" + name + "\".", "Give each a name of its own.");
    }
}
