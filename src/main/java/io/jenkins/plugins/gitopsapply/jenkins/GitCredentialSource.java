package io.jenkins.plugins.gitopsapply.jenkins;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.cloudbees.jenkins.plugins.sshcredentials.SSHUserPrivateKey;
import com.cloudbees.plugins.credentials.common.StandardCredentials;
import com.cloudbees.plugins.credentials.common.StandardUsernamePasswordCredentials;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import java.util.List;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Turns the credentials of Git hosts and registries into plain values. */
@Restricted(NoExternalUse.class)
public record GitCredentialSource(CredentialSource source) {
    public static final List<Class<? extends StandardCredentials>> GIT_TYPES =
            List.of(SSHUserPrivateKey.class, StandardUsernamePasswordCredentials.class, StringCredentials.class);

    /** @param stored whether the cluster is to keep it */
    public GitCredential git(String id, GitUrl url, boolean stored) {
        StandardCredentials found = source.require(
                id,
                url.toString(),
                "an SSH Username with private key, a Username with password or a Secret text",
                GIT_TYPES);
        // It looks like a password, but gives a token that lasts an hour. Its plugin is not a dependency.
        if (stored && found.getClass().getSimpleName().equals("GitHubAppCredentials")) {
            throw Failure.invalid(
                    "The credential \"" + id
                            + "\" cannot be stored in the cluster: a GitHub App's token expires after an hour.",
                    "Set " + argument("githubAppId") + ", and pass the App's private key with "
                            + argument("pullCredentialsId") + ".");
        }
        if (found instanceof SSHUserPrivateKey key) {
            return new GitCredential.SshKey(
                    key.getUsername(),
                    key.getPrivateKeys().stream().findFirst().orElse(""),
                    Secret.toString(key.getPassphrase()));
        }
        return found instanceof StandardUsernamePasswordCredentials login
                ? password(login)
                : new GitCredential.Bearer(
                        ((StringCredentials) found).getSecret().getPlainText());
    }

    public GitCredential.Password login(String id, String url) {
        return password(source.require(id, url, "a Username with password", StandardUsernamePasswordCredentials.class));
    }

    private static GitCredential.Password password(StandardUsernamePasswordCredentials login) {
        return new GitCredential.Password(
                login.getUsername(), login.getPassword().getPlainText());
    }
}
