package io.jenkins.plugins.gitopsapply.git;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How a Git host's identity is verified.
 *
 * @param caCertificate trusted in place of the JVM's own certificates
 * @param knownHosts lines of an OpenSSH known_hosts file
 * @param firstUse whether to accept the keys of an SSH host for which none is known
 * @param hostKeyAlgorithms the only ones to offer; empty for all
 */
@Restricted(NoExternalUse.class)
public record HostTrust(
        @Nullable String caCertificate,
        boolean allowInsecureHttp,
        String knownHosts,
        boolean firstUse,
        List<String> hostKeyAlgorithms)
        implements Serializable {
    public HostTrust {
        hostKeyAlgorithms = List.copyOf(hostKeyAlgorithms);
    }
}
