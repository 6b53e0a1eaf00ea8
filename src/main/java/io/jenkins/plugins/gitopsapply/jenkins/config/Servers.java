package io.jenkins.plugins.gitopsapply.jenkins.config;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.model.Item;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The servers that a job can name: its folders', the nearest first, and the global ones that are open to it. A folder's
 * server hides those of its name further out even from a job that it does not admit, which is then refused.
 */
@Restricted(NoExternalUse.class)
public record Servers(List<ArgoCdServer> all) {
    public static Servers visibleTo(@Nullable Item item) {
        Predicate<ArgoCdServer> open = server -> item == null || server.admits(item);
        List<List<ArgoCdServer>> levels = levels(item);
        return new Servers(levels.stream()
                .flatMap(List::stream)
                .filter(open)
                .flatMap(server -> nearest(server.getName(), levels, open).stream())
                .distinct()
                .toList());
    }

    /** The servers of each folder around an item, the nearest first, and then the global ones. */
    private static List<List<ArgoCdServer>> levels(@Nullable Item item) {
        return Stream.concat(
                        FolderServers.around(item).stream().map(FolderServers::getArgocdServers),
                        Stream.of(GitOpsConfiguration.get().getArgocdServers()))
                .toList();
    }

    /** One level may define a name several times, for different jobs. */
    private static List<ArgoCdServer> nearest(
            String name, List<List<ArgoCdServer>> levels, Predicate<ArgoCdServer> open) {
        List<ArgoCdServer> sameName = levels.stream()
                .map(level -> level.stream()
                        .filter(server -> server.getName().equals(name))
                        .toList())
                .filter(named -> !named.isEmpty())
                .findFirst()
                .orElseThrow();
        List<ArgoCdServer> admitting = sameName.stream().filter(open).toList();
        return admitting.isEmpty() ? sameName.subList(0, 1) : admitting;
    }

    public List<String> names() {
        return all.stream().map(ArgoCdServer::getName).toList();
    }

    /** The server of this name or, given none, the only one. */
    static ArgoCdServer pick(Item job, @Nullable String name) {
        ArgoCdServer server = visibleTo(job).pick(name);
        server.checkAdmits(job, "To use an outer server of the same name, rename the folder's server.");
        return server;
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
            throw Failure.invalid(
                    "No Argo CD server is configured for this job.",
                    "Add one under Manage Jenkins > System > GitOps Apply, or on the job's folder. If it has "
                            + argument("folders") + ", they must include this job. Or set " + argument("serverUrl")
                            + " and " + argument("credentialsId") + " on the step.");
        }
        if (name == null) {
            throw Failure.invalid(
                    "There are several Argo CD servers: " + String.join(", ", names()) + ".",
                    "Choose one with " + argument("server") + ".");
        }
        throw matches.isEmpty()
                ? Failure.invalid(
                        "This job has no Argo CD server named \"" + name + "\".",
                        NameSuggestions.suggest(name, names()))
                : Failure.invalid("Several Argo CD servers are named \"" + name + "\".", "Give each a different name.");
    }
}
