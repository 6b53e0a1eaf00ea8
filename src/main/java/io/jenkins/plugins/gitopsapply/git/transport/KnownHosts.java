package io.jenkins.plugins.gitopsapply.git.transport;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.ByteOrderMarks;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.security.PublicKey;
import java.util.List;
import java.util.function.Consumer;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Decides which host keys are accepted from an SSH host. */
@Restricted(NoExternalUse.class)
public final class KnownHosts {
    private static final List<String> KEY_TYPES = List.of("ssh-ed25519", "ecdsa-", "rsa-");

    private KnownHosts() {}

    /**
     * The known_hosts lines for this host alone, one for each key; none for an HTTP host.
     *
     * @param remembered what was trusted on an earlier first use
     */
    public static String resolve(GitRemote remote, String remembered, Deadline deadline, Consumer<String> log) {
        GitUrl url = remote.address("url");
        if (!url.isSsh()) {
            return "";
        }
        List<PublicKey> keys = keys(url, remote.trust().knownHosts());
        if (keys.isEmpty() && !remote.trust().firstUse()) {
            throw Failure.invalid(
                    "No host key is known for " + url.knownAs() + ".",
                    "Set " + argument("knownHosts") + " to the verified output of `ssh-keyscan -p " + url.sshPort()
                            + " " + url.bareHost() + "`, or set " + argument("trustOnFirstUse") + ".");
        }
        if (keys.isEmpty()) {
            keys = keys(url, remembered);
        }
        if (keys.isEmpty()) {
            keys = scan(url, remote.trust(), deadline);
            keys.forEach(key -> log.accept("Trusting " + url.knownAs() + " on first use: " + SshKeys.fingerprint(key)));
        }
        return keys.stream()
                .map(key -> url.knownAs() + " " + SshKeys.format(key))
                .collect(joining("\n"));
    }

    static List<PublicKey> keys(GitUrl url, String knownHosts) {
        List<KnownHostEntry> entries = knownHosts
                .lines()
                .map(String::strip)
                .map(ByteOrderMarks::remove)
                .flatMap(line -> SshKeys.knownHost(line).stream())
                .filter(entry -> entry.isHostMatch(url.bareHost(), url.sshPort()))
                .toList();
        List<PublicKey> revoked = marked(entries, "revoked");
        return marked(entries, "").stream()
                .filter(key -> !revoked.contains(key))
                .distinct()
                .toList();
    }

    private static List<PublicKey> marked(List<KnownHostEntry> entries, String marker) {
        return entries.stream()
                .filter(entry -> requireNonNullElse(entry.getMarker(), "").equals(marker))
                .flatMap(entry -> SshKeys.resolve(entry.getKeyEntry()).stream())
                .toList();
    }

    /** A host sends one key in each handshake, and Flux may ask for another type than this client does. */
    private static List<PublicKey> scan(GitUrl url, HostTrust trust, Deadline deadline) {
        List<PublicKey> keys = KEY_TYPES.stream()
                .map(type -> SshConnection.algorithms(
                        trust, algorithm -> algorithm.getName().startsWith(type)))
                .filter(algorithms -> !algorithms.isEmpty())
                .flatMap(algorithms ->
                        SshConnection.logged(
                                "host key scan", url, () -> SshConnection.hostKey(url, algorithms, deadline))
                                .stream())
                .toList();
        if (keys.isEmpty()) {
            throw SshConnection.noCommonAlgorithm(url);
        }
        return keys;
    }
}
