package io.jenkins.plugins.gitopsapply.promote.repository;

import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How the repositories below one URL are reached, and who commits to them.
 *
 * @param prefix a URL that the user or an administrator wrote; empty for any repository, which allows no credential
 * @param readOnly whether nothing may be pushed
 */
@Restricted(NoExternalUse.class)
public record GitLogin(
        String prefix,
        HostSettings host,
        @Nullable GitCredential credential,
        HostTrust trust,
        @Nullable HttpProxy proxy,
        CommitAuthor author,
        boolean readOnly)
        implements Serializable {
    public static final String DEFAULT_AUTHOR = "GitOps Apply";

    public GitLogin {
        if (prefix.isEmpty() && (credential != null || host.apiCredential() != null)) {
            throw new IllegalArgumentException("A credential needs a URL");
        }
    }

    public GitHostKind kind() {
        return host.kind();
    }

    List<String> secrets() {
        return Stream.of(
                        host.secrets().stream(),
                        Stream.ofNullable(credential).flatMap(login -> login.secrets().stream()),
                        Stream.ofNullable(proxy).flatMap(through -> Stream.ofNullable(through.password())),
                        Stream.ofNullable(author.signingKey()).map(CommitAuthor.SigningKey::passphrase))
                .flatMap(values -> values)
                .toList();
    }

    public GitRemote remote(String url) {
        return new GitRemote(url, credential, trust, proxy);
    }

    @Override
    public String toString() {
        return "GitLogin[" + prefix + "]";
    }
}
