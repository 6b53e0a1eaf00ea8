package io.jenkins.plugins.gitopsapply.jenkins.config.git;

import static java.util.Objects.requireNonNullElse;

import hudson.Util;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The settings that say who commits. A paused Pipeline stores each field under its class, so each user has the fields. */
@Restricted(NoExternalUse.class)
public interface AuthorArguments {
    @Nullable
    String getAuthorName();

    @Nullable
    String getAuthorEmail();

    @Nullable
    String getGpgKeyRingCredentialsId();

    @Nullable
    String getGpgPassphraseCredentialsId();

    @Nullable
    String getGpgKeyId();

    default CommitAuthor author(CredentialSource credentials, String defaultName) {
        String ring = getGpgKeyRingCredentialsId();
        String passphrase = Optional.ofNullable(getGpgPassphraseCredentialsId())
                .map(credentials::text)
                .orElse("");
        return new CommitAuthor(
                requireNonNullElse(getAuthorName(), defaultName),
                Util.fixNull(getAuthorEmail()),
                ring == null
                        ? null
                        : CommitAuthor.SigningKey.of(credentials.bytes(ring), passphrase, Util.fixNull(getGpgKeyId())));
    }
}
