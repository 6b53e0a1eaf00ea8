package io.jenkins.plugins.gitopsapply.git.transport;

import java.util.List;
import java.util.Map;
import org.eclipse.jgit.lib.ObjectId;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A ref on the host.
 *
 * @param name in full; for a symbolic ref such as HEAD, that of its target
 */
@Restricted(NoExternalUse.class)
public record RemoteRef(String name, ObjectId id) {
    private static final String TARGET = "symref-target:";

    /** Reads a line that is {@code ID NAME [ATTRIBUTE…]}, and skips any other. */
    static void addTo(Map<String, RemoteRef> refs, String line) {
        List<String> words = List.of(line.split(" "));
        if (words.size() >= 2 && ObjectId.isId(words.get(0))) {
            String target = words.stream()
                    .skip(2)
                    .filter(word -> word.startsWith(TARGET))
                    .map(word -> word.substring(TARGET.length()))
                    .findFirst()
                    .orElse(words.get(1));
            refs.put(words.get(1), new RemoteRef(target, ObjectId.fromString(words.get(0))));
        }
    }
}
