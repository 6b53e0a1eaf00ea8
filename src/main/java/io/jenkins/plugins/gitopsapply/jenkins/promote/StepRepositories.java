package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import hudson.Util;
import hudson.model.Item;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.GitCredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.AuthorArguments;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.RepositoryHost;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How a step reaches its repositories: through the configured Git hosts, or as its own arguments describe.
 *
 * @param hosts empty where the arguments describe the repository
 */
@Restricted(NoExternalUse.class)
public record StepRepositories(GitArguments step, List<RepositoryHost> hosts) {
    /** @param urls a repository that no host has gets no login, which the plan then refuses */
    public static StepRepositories of(GitArguments step, Item job, List<String> urls) {
        if (step.getGitCredentialsId() != null && step.getUrl() == null) {
            throw Failure.invalid(
                    argument("gitCredentialsId") + " needs " + argument("url")
                            + ": whoever can edit the target could otherwise send the credential to another host.",
                    "Set " + argument("url") + " to the repository, or configure a Git host and leave out "
                            + argument("gitCredentialsId") + ".");
        }
        List<RepositoryHost> hosts = step.getGitCredentialsId() != null
                ? List.of()
                : urls.stream()
                        .flatMap(url -> RepositoryHost.find(job, GitUrl.parse("url", url)).stream())
                        .toList();
        List<String> given = describingArguments(step);
        // A job must not be able to weaken the checks that guard a host's credential, or sign with its key as someone
        // else.
        if (!given.isEmpty() && (step.getUrl() == null || !hosts.isEmpty())) {
            throw Failure.invalid(
                    String.join(" and ", given) + " cannot change a configured Git host.",
                    "Change the host's own settings, or set " + argument("url") + " and " + argument("gitCredentialsId")
                            + ".");
        }
        // A step without an author makes no commit.
        if (step instanceof AuthorArguments && step.options().action().writes()) {
            hosts.forEach(RepositoryHost::checkMayWrite);
        }
        return new StepRepositories(step, hosts);
    }

    private static List<String> describingArguments(GitArguments step) {
        Stream<Map.Entry<String, Boolean>> ofAuthor = step instanceof AuthorArguments author
                ? Stream.of(
                        Map.entry("authorName", author.getAuthorName() != null),
                        Map.entry("authorEmail", author.getAuthorEmail() != null),
                        Map.entry("gpgKeyRingCredentialsId", author.getGpgKeyRingCredentialsId() != null),
                        Map.entry("gpgPassphraseCredentialsId", author.getGpgPassphraseCredentialsId() != null),
                        Map.entry("gpgKeyId", author.getGpgKeyId() != null))
                : Stream.empty();
        return Stream.concat(
                        Stream.of(
                                Map.entry("gitHostKind", step.getGitHostKind() != null),
                                Map.entry("gitCaCertificate", step.getGitCaCertificate() != null),
                                Map.entry("knownHosts", step.getKnownHosts() != null),
                                Map.entry("trustOnFirstUse", step.isTrustOnFirstUse()),
                                Map.entry("allowInsecureHttp", step.isAllowInsecureHttp()),
                                Map.entry("hostKeyAlgorithms", step.getHostKeyAlgorithms() != null)),
                        ofAuthor)
                .filter(Map.Entry::getValue)
                .map(given -> argument(given.getKey()))
                .toList();
    }

    /** The build, kept on the controller if a host's credentials must stay there. */
    public BuildContext place(BuildContext build) {
        BuildContext placed = build;
        for (RepositoryHost host : hosts) {
            placed = host.credentials().place(placed);
        }
        return placed;
    }

    /** @param build as {@link #place} has given it */
    public GitAccess access(BuildContext build) {
        var logins = new ArrayList<GitLogin>();
        var forReading = new ArrayList<GitLogin>();
        for (RepositoryHost host : hosts) {
            GitLogin login = host.login(build);
            logins.add(login);
            forReading.add(host.forReading(login));
        }
        // Of two logins with the same prefix, the first is used.
        logins.addAll(forReading);
        String url = step.getUrl();
        if (url != null && hosts.isEmpty()) {
            logins.add(described(GitUrl.parse("url", url), build.credentials()));
        }
        return new GitAccess(url, step.getBranch(), logins);
    }

    private GitLogin described(GitUrl url, CredentialSource credentials) {
        NetworkSettings.checkCompliance(url.toString(), false);
        String id = step.getGitCredentialsId();
        return new GitLogin(
                url.toString(),
                HostSettings.of(GitHostKind.parse(
                        argument("gitHostKind"), requireNonNullElse(step.getGitHostKind(), GitHostKind.AUTO.word()))),
                id == null ? null : new GitCredentialSource(credentials).git(id, url, false),
                new HostTrust(
                        step.getGitCaCertificate(),
                        step.isAllowInsecureHttp(),
                        Util.fixNull(step.getKnownHosts()),
                        step.isTrustOnFirstUse(),
                        Util.fixNull(step.getHostKeyAlgorithms())),
                NetworkSettings.proxy(),
                step instanceof AuthorArguments author
                        ? author.author(credentials, GitLogin.DEFAULT_AUTHOR)
                        : new CommitAuthor(GitLogin.DEFAULT_AUTHOR, "", null),
                false);
    }
}
