package io.jenkins.plugins.gitopsapply.jenkins.config.git;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.model.Item;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.config.FolderServers;
import io.jenkins.plugins.gitopsapply.jenkins.config.GitOpsConfiguration;
import io.jenkins.plugins.gitopsapply.jenkins.config.ServerCredentials;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.promote.repository.UrlPrefix;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A repository, and the configured Git host that a job has for it.
 *
 * @param allowForks only a global host can allow them, since it takes no administrator to configure a folder
 */
@Restricted(NoExternalUse.class)
public record RepositoryHost(GitUrl repository, GitHost host, ServerCredentials credentials, boolean allowForks) {
    /**
     * The nearest folder with a host for the repository decides, even against a job that none of those hosts admits.
     * Without such a folder, it is one of the global hosts that admit the job.
     */
    public static Optional<RepositoryHost> find(Item job, GitUrl repository) {
        var nearer = new ArrayList<GitHost>();
        for (FolderServers folder : FolderServers.around(job)) {
            List<GitHost> hosts = covering(folder.getGitHosts(), repository);
            if (!hosts.isEmpty()) {
                GitHost host = longest(hosts, job, repository).orElse(hosts.get(0));
                host.checkAdmits(job, "To use an outer host, narrow the URL prefix of the folder's host.");
                checkSpelling(repository, nearer, narrower(folder.getGitHosts(), host, job));
                return Optional.of(of(repository, host, false, globalHostAllowsForks(job, repository)));
            }
            nearer.addAll(folder.getGitHosts());
        }
        List<GitHost> global = GitOpsConfiguration.get().getGitHosts();
        return longest(covering(global, repository), job, repository).map(host -> {
            checkSpelling(repository, nearer, narrower(global, host, job));
            return of(repository, host, true, host.isAllowForks());
        });
    }

    private static List<GitHost> narrower(List<GitHost> hosts, GitHost found, Item job) {
        int length = found.prefix().orElseThrow().segments().size();
        return hosts.stream()
                .filter(host -> host.admits(job))
                .filter(host -> host.prefix()
                        .filter(prefix -> prefix.segments().size() > length)
                        .isPresent())
                .toList();
    }

    /** Another spelling of the URL must not avoid the limits of a host that has priority over the one that was found. */
    private static void checkSpelling(GitUrl repository, List<GitHost> nearer, List<GitHost> narrower) {
        Stream.concat(nearer.stream(), narrower.stream())
                .filter(host -> host.prefix()
                        .filter(prefix -> prefix.coversInAnySpelling(repository))
                        .isPresent())
                .findFirst()
                .ifPresent(host -> {
                    throw new Failure(
                            ErrorCode.ACCESS_DENIED,
                            "The repository " + repository + " matches the URL prefix " + host.getUrl()
                                    + " of a Git host only in another spelling, such as upper or lower case.",
                            "Write the URL as that prefix does. If it is another repository, give it a Git host of its own in the same place.");
                });
    }

    private static boolean globalHostAllowsForks(Item job, GitUrl repository) {
        List<GitHost> open = covering(GitOpsConfiguration.get().getGitHosts(), repository).stream()
                .filter(host -> host.admits(job))
                .toList();
        return UrlPrefix.longest(open, host -> host.prefix().orElseThrow(), repository)
                .filter(GitHost::isAllowForks)
                .isPresent();
    }

    private static RepositoryHost of(GitUrl repository, GitHost host, boolean global, boolean allowForks) {
        return new RepositoryHost(
                repository, host, ServerCredentials.of(host, global, host.credentialsIds(), null), allowForks);
    }

    private static List<GitHost> covering(List<GitHost> hosts, GitUrl repository) {
        return hosts.stream()
                .filter(host -> host.prefix()
                        .filter(prefix -> prefix.covers(repository))
                        .isPresent())
                .toList();
    }

    /** Anything ambiguous is refused. */
    private static Optional<GitHost> longest(List<GitHost> hosts, Item job, GitUrl repository) {
        List<GitHost> open = hosts.stream().filter(host -> host.admits(job)).toList();
        Optional<GitHost> found = UrlPrefix.longest(open, host -> host.prefix().orElseThrow(), repository);
        if (found.isPresent()
                && open.stream()
                                .filter(host -> host.prefix().equals(found.get().prefix()))
                                .count()
                        > 1) {
            throw Failure.invalid(
                    "This job has several Git hosts with the URL prefix "
                            + found.get().getUrl() + ".",
                    "Remove one, or give them different " + argument("folders") + ".");
        }
        return found;
    }

    public void checkMayWrite() {
        if (host.isReadOnly()) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    "The " + host.title() + " is read-only in this Jenkins.",
                    "Set " + argument("action") + " to plan, or ask an administrator for a host that allows writes.");
        }
    }

    /** @param build as {@link ServerCredentials#place} has given it */
    public GitLogin login(BuildContext build) {
        return host.login(repository, credentials.source(build), allowForks);
    }

    /**
     * The same login for the host's other repositories, where a target may have its chart. It cannot push, since another
     * host with other limits may be the one for them.
     */
    public GitLogin forReading(GitLogin login) {
        return new GitLogin(
                host.getUrl(), login.host(), login.credential(), login.trust(), login.proxy(), login.author(), true);
    }
}
