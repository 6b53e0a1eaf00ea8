package io.jenkins.plugins.gitopsapply.git.transport;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;

/**
 * What a service says first.
 *
 * @param capabilities in version 2 of the protocol, also the features of its fetch command
 * @param refs by full name; none in version 2, which lists them on request
 */
record Advertisement(boolean version2, Set<String> capabilities, Map<String, RemoteRef> refs) {
    private static final String HEAD_TARGET = "symref=HEAD:";

    static Advertisement read(InputStream input) throws IOException {
        var reader = new PacketReader(input);
        List<String> lines = reader.lines();
        if (!lines.isEmpty() && lines.get(0).startsWith("# service=")) {
            lines = reader.lines();
        }
        boolean version2 = lines.contains("version 2");
        var capabilities = new HashSet<String>();
        var refs = new HashMap<String, RemoteRef>();
        for (String line : lines) {
            if (version2) {
                capabilities.addAll(List.of(line.replaceFirst("^fetch=", "").split(" ")));
                continue;
            }
            String[] parts = line.split("\0", 2);
            if (parts.length == 2) {
                capabilities.addAll(List.of(parts[1].split(" ")));
            }
            RemoteRef.addTo(refs, parts[0]);
        }
        if (capabilities.contains("object-format=sha256")) {
            throw new Failure(
                    "The repository uses SHA-256 object names, which are not supported.", "Use a SHA-1 repository.");
        }
        for (String capability : capabilities) {
            if (capability.startsWith(HEAD_TARGET)) {
                refs.computeIfPresent(
                        Constants.HEAD,
                        (name, ref) -> new RemoteRef(capability.substring(HEAD_TARGET.length()), ref.id()));
            }
        }
        return new Advertisement(version2, capabilities, refs);
    }

    boolean has(String capability) {
        return capabilities.contains(capability);
    }

    /** Whether the host sends objects that no ref points at. */
    boolean canFetchById() {
        return version2 || has("allow-reachable-sha1-in-want");
    }

    /** A filter is of use only where what it left out can be fetched later. */
    boolean canFilter() {
        return has("filter") && canFetchById();
    }

    /** Those of the wanted capabilities that the host has, as the first line of a request lists them. */
    String select(String... wanted) {
        return Stream.concat(
                        Stream.of(wanted).filter(this::has),
                        capabilities.stream()
                                .filter(each -> each.startsWith("agent="))
                                .map(each -> "agent=gitops-apply"))
                .collect(Collectors.joining(" "));
    }
}
