package io.jenkins.plugins.gitopsapply.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.flux.render.InstallOptions;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import java.io.Serializable;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The credentials that the cluster is given.
 *
 * @param createSecret false leaves the Git Secret to someone else
 * @param url how the cluster reaches the repository; null for the URL that is pushed to
 * @param credential null for the one that pushes
 * @param registryLogin for the controllers' images
 */
@Restricted(NoExternalUse.class)
public record PullCredentials(
        boolean createSecret,
        @Nullable String url,
        @Nullable GitCredential credential,
        @Nullable GitHubApp gitHubApp,
        GitCredential.@Nullable Password registryLogin)
        implements Serializable {
    Stream<String> secrets() {
        return Stream.concat(
                Stream.of(credential, registryLogin).filter(Objects::nonNull).flatMap(each -> each.secrets().stream()),
                Stream.ofNullable(gitHubApp).map(GitHubApp::privateKey));
    }

    public boolean hasOwnCredential() {
        return credential != null || gitHubApp != null;
    }

    /** The repository as the cluster sees it. */
    public GitRemote remote(GitRemote push) {
        GitCredential login = hasOwnCredential() ? credential : push.credential();
        return new GitRemote(requireNonNullElse(url, push.url()), login, push.trust(), push.proxy());
    }

    public GitUrl address(GitRemote push) {
        if (url != null && !createSecret) {
            return GitUrl.parse("pullUrl", url);
        }
        return remote(push).address(url == null ? "url" : "pullUrl");
    }

    void check(Problems problems, GitRemote push, InstallOptions installation) {
        problems.collect(() -> address(push));
        if (!createSecret && hasOwnCredential()) {
            problems.add(argument("pullCredentialsId") + " cannot be used with " + argument("disableSecretCreation")
                    + ". Leave one of them out.");
        }
        if (gitHubApp != null) {
            gitHubApp.check(problems);
        }
        if (registryLogin != null && installation.imagePullSecret().isEmpty()) {
            problems.add(argument("registryCredentialsId") + " needs " + argument("imagePullSecret")
                    + ": that Secret stores the login.");
        }
    }

    /** A GitHub App, with which Flux makes its own short-lived tokens. What is not given is empty. */
    public record GitHubApp(
            String id, String installationId, String installationOwner, String baseUrl, String privateKey)
            implements Serializable {
        void check(Problems problems) {
            if (installationId.isEmpty() == installationOwner.isEmpty()) {
                problems.add(argument("githubAppId") + " needs either " + argument("githubAppInstallationId") + " or "
                        + argument("githubAppInstallationOwner") + ". Set exactly one of them.");
            }
            if (!privateKey.contains("PRIVATE KEY-----")) {
                problems.add("The GitHub App's key is not a PEM private key. Use the .pem file that GitHub generated.");
            }
        }

        @Override
        public String toString() {
            return "GitHubApp[" + id + "]";
        }
    }
}
