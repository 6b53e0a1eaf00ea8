package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.transport.KnownHosts;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A repository and the way in, as plain values that can travel to an agent. */
public record GitRemote(
        String url,
        @Nullable GitCredential credential,
        HostTrust trust,
        @Nullable HttpProxy proxy) implements Serializable {
    /** The URL, checked against the credential. An SSH one always names its user. */
    public GitUrl address(String option) {
        GitUrl address = GitUrl.parse(option, url);
        if (address.scheme().equals("http") && !trust.allowInsecureHttp()) {
            throw new Failure(option + " is plain HTTP.", "Use HTTPS, or set allowInsecureHttp on a trusted network.");
        }
        if (address.isSsh() != credential instanceof GitCredential.SshKey) {
            throw new Failure(
                    address + " cannot be used with " + (credential == null ? "no credential" : credential) + ".",
                    "Give an SSH key for an SSH URL, and a password or token for an HTTPS one.");
        }
        if (credential instanceof GitCredential.SshKey key && address.user().isEmpty()) {
            return address.withUser(key.username().isBlank() ? "git" : key.username());
        }
        return address;
    }

    /** The same, with the host keys that {@link KnownHosts#settle} gave. */
    public GitRemote pinned(String knownHosts) {
        var strict = new HostTrust(
                trust.caCertificate(), trust.allowInsecureHttp(), knownHosts, false, trust.hostKeyAlgorithms());
        return new GitRemote(url, credential, strict, proxy);
    }

    @Override
    public String toString() {
        return "Remote";
    }
}
