package io.jenkins.plugins.gitopsapply.host;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The product that serves a Git host. Its names are stored in Jenkins' configuration. */
@Restricted(NoExternalUse.class)
public enum GitHostKind {
    AUTO("From the host name"),
    GITEA("Gitea or Forgejo"),
    GITHUB("GitHub"),
    GITLAB("GitLab"),
    BITBUCKET_DATA_CENTER("Bitbucket Data Center"),
    BITBUCKET_CLOUD("Bitbucket Cloud"),
    AZURE_DEVOPS("Azure DevOps"),
    OTHER("Other, with no web pages or pull requests");

    private final String label;

    GitHostKind(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** Such as "azure-devops". */
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static GitHostKind parse(String argument, String word) {
        return Stream.of(values())
                .filter(kind -> kind.word().equals(word))
                .findFirst()
                .orElseThrow(() -> Failure.invalid(
                        argument + " \"" + word + "\" is not a kind of Git host.",
                        NameSuggestions.suggest(
                                word, Stream.of(values()).map(GitHostKind::word).toList())));
    }

    static List<String> withPullRequests() {
        return Stream.of(values())
                .filter(kind -> kind != AUTO && kind != OTHER)
                .map(GitHostKind::word)
                .toList();
    }

    /** This kind, or for {@code AUTO} that of a public service with this host name. */
    public GitHostKind of(GitUrl url) {
        if (this != AUTO) {
            return this;
        }
        String host = url.host().toLowerCase(Locale.ROOT);
        return switch (host) {
            case "github.com", "ssh.github.com" -> GITHUB;
            case "gitlab.com", "altssh.gitlab.com" -> GITLAB;
            case "bitbucket.org", "altssh.bitbucket.org" -> BITBUCKET_CLOUD;
            case "dev.azure.com", "ssh.dev.azure.com" -> AZURE_DEVOPS;
            case "codeberg.org", "gitea.com" -> GITEA;
            default -> host.endsWith(".ghe.com") ? GITHUB : host.endsWith(".visualstudio.com") ? AZURE_DEVOPS : AUTO;
        };
    }

    /** The web pages of a repository that is reached over SSH are taken to be on the same host, over HTTPS. */
    public Optional<String> commitPage(GitUrl url, String commit) {
        String origin = url.isSsh()
                ? "https://" + url.host()
                : url.scheme() + "://" + url.host() + (url.port() < 0 ? "" : ":" + url.port());
        String page = origin + url.path().replaceFirst("(\\.git)?/*$", "");
        return Optional.ofNullable(
                switch (of(url)) {
                    case AUTO, GITEA, GITHUB -> page + "/commit/" + commit;
                    case GITLAB -> page + "/-/commit/" + commit;
                    case BITBUCKET_CLOUD -> page + "/commits/" + commit;
                    case BITBUCKET_DATA_CENTER ->
                        page.replaceFirst("(/scm)?/([^/]+)/([^/]+)$", "/projects/$2/repos/$3") + "/commits/" + commit;
                    case AZURE_DEVOPS ->
                        page.replaceFirst("//ssh\\.([^/]+)/v3(/.+)/([^/]+)$", "//$1$2/_git/$3") + "/commit/" + commit;
                    case OTHER -> null;
                });
    }
}
