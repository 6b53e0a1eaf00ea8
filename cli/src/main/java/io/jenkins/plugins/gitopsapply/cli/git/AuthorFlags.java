package io.jenkins.plugins.gitopsapply.cli.git;

import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Option;

/** The address and signature of commits. The author's name has another default in each command. */
@Restricted(NoExternalUse.class)
public final class AuthorFlags {
    @Option(names = "--author-email", paramLabel = "ADDRESS", description = "The e-mail address on commits.")
    @Nullable
    String authorEmail;

    @Option(
            names = "--gpg-key-ring",
            paramLabel = "FILE",
            description = "Sign commits with a key of this secret key ring.")
    @Nullable
    String gpgKeyRing;

    @Option(
            names = "--gpg-passphrase",
            paramLabel = "SECRET",
            description = "Unlocks the GPG key. Default: $$GPG_PASSPHRASE.")
    @Nullable
    String gpgPassphrase;

    @Option(
            names = "--gpg-key-id",
            paramLabel = "ID",
            description = "The primary key's id or fingerprint. Default: the ring's first key.")
    @Nullable
    String gpgKeyId;

    public CommitAuthor author(String name, ProcessEnvironment process) {
        String passphrase = Optional.ofNullable(gpgPassphrase)
                .or(() -> process.variable("GPG_PASSPHRASE"))
                .orElse("");
        CommitAuthor.SigningKey key = gpgKeyRing == null
                ? null
                : CommitAuthor.SigningKey.of(
                        process.bytes("--gpg-key-ring", gpgKeyRing), passphrase, requireNonNullElse(gpgKeyId, ""));
        return new CommitAuthor(name, requireNonNullElse(authorEmail, ""), key);
    }
}
