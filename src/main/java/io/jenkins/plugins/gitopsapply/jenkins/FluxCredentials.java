package io.jenkins.plugins.gitopsapply.jenkins;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.cloudbees.jenkins.plugins.sshcredentials.SSHUserPrivateKey;
import com.cloudbees.plugins.credentials.common.StandardCredentials;
import com.cloudbees.plugins.credentials.common.StandardUsernamePasswordCredentials;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.manifest.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jenkinsci.plugins.plaincredentials.FileCredentials;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;

/** Turns the credentials that a Flux bootstrap names into plain values. */
public record FluxCredentials(CredentialSource source) {
    public static final List<Class<? extends StandardCredentials>> GIT_TYPES =
            List.of(SSHUserPrivateKey.class, StandardUsernamePasswordCredentials.class, StringCredentials.class);
    public static final List<Class<? extends StandardCredentials>> TEXT_TYPES =
            List.of(FileCredentials.class, StringCredentials.class);

    /** @param stored whether the cluster is to keep it */
    public GitCredential git(String id, GitUrl url, boolean stored) {
        StandardCredentials found = source.require(
                id,
                url.toString(),
                "an SSH Username with private key, a Username with password or a Secret text",
                GIT_TYPES);
        // It poses as a password, but yields a token that lasts an hour. Its plugin is no dependency of ours.
        if (stored && found.getClass().getSimpleName().equals("GitHubAppCredentials")) {
            throw new Failure(
                    "The cluster cannot keep \"" + id + "\": a GitHub App's token soon expires.",
                    "Give the App's key as pullCredentialsId, with githubAppId.");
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

    public String text(String id) {
        return Text.decode(id, bytes(id)).content();
    }

    public byte[] bytes(String id) {
        StandardCredentials found = source.require(id, "", "a Secret file or Secret text", TEXT_TYPES);
        if (found instanceof StringCredentials text) {
            return text.getSecret().getPlainText().getBytes(UTF_8);
        }
        try (InputStream content = ((FileCredentials) found).getContent()) {
            return content.readAllBytes();
        } catch (IOException e) {
            throw new Failure(
                    "The credential \"" + id + "\" cannot be read: " + e.getMessage(), "Upload its file again.");
        }
    }
}
