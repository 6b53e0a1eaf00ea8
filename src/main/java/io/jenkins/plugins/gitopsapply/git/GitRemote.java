package io.jenkins.plugins.gitopsapply.git;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.transport.KnownHosts;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A repository and how to connect to it, as plain values that can be sent to an agent. */
@Restricted(NoExternalUse.class)
public record GitRemote(
        String url,
        @Nullable GitCredential credential,
        HostTrust trust,
        @Nullable HttpProxy proxy) implements Serializable {
    /** The URL, checked against the credential. An SSH one always names its user. */
    public GitUrl address(String argumentName) {
        GitUrl address = GitUrl.parse(argumentName, url);
        if (address.scheme().equals("http") && !trust.allowInsecureHttp()) {
            throw Failure.invalid(
                    argument(argumentName) + " uses plain HTTP, which is not encrypted.",
                    "Use HTTPS, or set " + argument("allowInsecureHttp") + " on a trusted network.");
        }
        if (address.isSsh() != credential instanceof GitCredential.SshKey) {
            throw Failure.invalid(
                    address + " cannot be used with " + (credential == null ? "no credential" : credential) + ".",
                    "Use an SSH key for an SSH URL, and a password or token for an HTTPS one.");
        }
        if (credential instanceof GitCredential.SshKey key && address.user().isEmpty()) {
            return address.withUser(key.username().isBlank() ? "git" : key.username());
        }
        return address;
    }

    /** The same, with the host keys that {@link KnownHosts#resolve} returned. */
    public GitRemote pinned(String knownHosts) {
        var strict = new HostTrust(
                trust.caCertificate(), trust.allowInsecureHttp(), knownHosts, false, trust.hostKeyAlgorithms());
        return new GitRemote(url, credential, strict, proxy);
    }

    @Override
    public String toString() {
        return "GitRemote";
    }
}
