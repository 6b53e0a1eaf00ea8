package io.jenkins.plugins.gitopsapply.cli.git;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The login to a Git host, and how the host is verified, in the flags of {@code flux bootstrap git}. */
@Restricted(NoExternalUse.class)
public final class GitLoginFlags {
    public static final String DEFAULT_USER = "git";

    @Option(
            names = {"-u", "--username"},
            paramLabel = "NAME",
            description = "For HTTPS, and for an SSH URL that names none.")
    String username = DEFAULT_USER;

    @Option(
            names = {"-p", "--password"},
            paramLabel = "SECRET",
            description = "A password, token, or the key's passphrase. Default: $$GIT_PASSWORD.")
    @Nullable
    String password;

    @Option(names = "--with-bearer-token", description = "Send passwords as bearer tokens.")
    boolean bearer;

    @Option(names = "--private-key-file", paramLabel = "FILE", description = "The SSH key.")
    @Nullable
    String privateKeyFile;

    @Option(names = "--known-hosts-file", paramLabel = "FILE", description = "Pins the SSH host's keys.")
    @Nullable
    String knownHostsFile;

    @Option(names = "--trust-on-first-use", description = "Accept the keys of an SSH host that is not pinned.")
    boolean trustOnFirstUse;

    @Option(
            names = "--ssh-hostkey-algos",
            split = ",",
            paramLabel = "NAME",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "The only host key algorithms to use.")
    List<String> hostKeyAlgorithms = new ArrayList<>();

    @Option(names = "--ca-file", paramLabel = "FILE", description = "The Git host's CA certificate.")
    @Nullable
    String caFile;

    @Option(names = "--allow-insecure-http", description = "Allow an http:// URL.")
    boolean allowInsecureHttp;

    public HostTrust trust(ProcessEnvironment process) {
        return new HostTrust(
                caFile == null ? null : process.read("--ca-file", caFile),
                allowInsecureHttp,
                knownHostsFile == null ? "" : process.read("--known-hosts-file", knownHostsFile),
                trustOnFirstUse,
                hostKeyAlgorithms);
    }

    public @Nullable GitCredential credential(ProcessEnvironment process) {
        String secret = Optional.ofNullable(password)
                .or(() -> process.variable("GIT_PASSWORD"))
                .orElse("");
        return credential(
                username, secret, privateKeyFile == null ? null : process.read("--private-key-file", privateKeyFile));
    }

    /** @param secret a password or token, or the key's passphrase; empty for none */
    public @Nullable GitCredential credential(String user, String secret, @Nullable String key) {
        if (key != null) {
            SshCryptography.choose();
            return new GitCredential.SshKey(user, key, secret);
        }
        if (secret.isEmpty()) {
            return null;
        }
        return bearer ? new GitCredential.Bearer(secret) : new GitCredential.Password(user, secret);
    }
}
